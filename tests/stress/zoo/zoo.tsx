<tileset name="zoo" tilewidth="16" tileheight="16" spacing="0" margin="0" tilecount="128" columns="16">
 <tileoffset x="0" y="0"/>
 <image source="art/ground.png" width="256" height="128"/>
 <tile id="1" type="wall"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="2"><objectgroup><object x="0" y="0" width="4" height="16"><ellipse/></object></objectgroup></tile>
 <tile id="3"><objectgroup><object x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile>
 <tile id="4"><animation><frame tileid="8" duration="100"/><frame tileid="9" duration="200"/></animation></tile>
</tileset>
