"""Writes meshes, skeletons and clips as binary glTF 2.0."""

import json
import struct
from typing import Any, NamedTuple, Sequence

from solids import WHITE, Mesh, Vertex
from vectors import ZERO, Turn, Vec, sub

Json = dict[str, Any]
Skeleton = dict[str, tuple[str, Vec]]  # each joint's parent, and its place in the model at rest
COMPONENTS = {"B": 5121, "H": 5123, "f": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963


class Material(NamedTuple):
    color: Vec = WHITE  # linear
    roughness: float = 0.85
    metallic: float = 0
    image: bytes = b""  # a PNG
    glow: float = 0  # the share of its colour, or of its image, that it emits
    alpha: str = "OPAQUE"  # or MASK or BLEND
    two_sided: bool = False


class Frame(NamedTuple):
    """Where the first joint is, and how every joint is turned."""

    root: Vec
    turns: dict[str, Turn]


def tidy(values: Sequence[float]) -> list[float]:
    """Rounds away the last bits, in which maths libraries differ, and the sign of zero."""
    return [round(value * 16384) / 16384 for value in values]


class Model:
    def __init__(self, materials: dict[str, Material]) -> None:
        self.materials = materials
        self.data = bytearray()
        self.known: dict[bytes, int] = {}
        self.joints: list[str] = []
        self.roots: list[int] = []
        self.gltf: Json = {"asset": {"version": "2.0"}, "scene": 0}

    def append(self, kind: str, item: Json) -> int:
        self.gltf.setdefault(kind, []).append(item)
        return len(self.gltf[kind]) - 1

    def view(self, data: bytes, target: int = 0) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data + bytes(-len(data) % 4)
        return self.append("bufferViews", view | ({"target": target} if target else {}))

    def accessor(
        self, rows: Sequence[Sequence[float]], code: str = "f", target: int = 0, **more: Any
    ) -> int:
        if code == "f":
            rows = [tidy(row) for row in rows]
        width = len(rows[0])
        data = b"".join(struct.pack(f"<{width}{code}", *row) for row in rows)
        key = f"{code}{width}{target}".encode() + data
        if key not in self.known:
            if code == "f" and width in (1, 3):
                more |= {"min": list(map(min, zip(*rows))), "max": list(map(max, zip(*rows)))}
            shape = {"componentType": COMPONENTS[code], "count": len(rows), "type": SHAPES[width]}
            where = {"bufferView": self.view(data, target)}
            self.known[key] = self.append("accessors", where | shape | more)
        return self.known[key]

    def material(self, name: str) -> int:
        names = [material["name"] for material in self.gltf.get("materials", [])]
        if name in names:
            return names.index(name)
        look = self.materials[name]
        surface: Json = {
            "baseColorFactor": [*tidy(look.color), 1],
            "metallicFactor": look.metallic,
            "roughnessFactor": look.roughness,
        }
        material: Json = {"name": name, "pbrMetallicRoughness": surface}
        if look.image:
            source = {"bufferView": self.view(look.image), "mimeType": "image/png"}
            self.gltf["samplers"] = [{"magFilter": 9729, "minFilter": 9987}]
            texture = {"source": self.append("images", source), "sampler": 0}
            surface["baseColorTexture"] = {"index": self.append("textures", texture)}
        if look.glow:
            material["emissiveFactor"] = tidy([look.glow * channel for channel in look.color])
            if look.image:
                material["emissiveTexture"] = surface["baseColorTexture"]
        if look.alpha != "OPAQUE":
            material["alphaMode"] = look.alpha
        if look.two_sided:
            material["doubleSided"] = True
        return self.append("materials", material)

    def primitive(self, name: str, corners: list[Vertex]) -> Json:
        numbers: dict[tuple[object, ...], int] = {}
        vertices: list[Vertex] = []
        indices = []
        for corner in corners:
            key = *tidy(corner.position + corner.normal + corner.color + corner.uv), corner.weights
            if key not in numbers:
                numbers[key] = len(vertices)
                vertices.append(corner)
            indices.append([numbers[key]])
        columns = {
            "POSITION": self.accessor([v.position for v in vertices], "f", VERTICES),
            "NORMAL": self.accessor([v.normal for v in vertices], "f", VERTICES),
        }
        if self.materials[name].image:
            columns["TEXCOORD_0"] = self.accessor([v.uv for v in vertices], "f", VERTICES)
        if any(v.color != WHITE for v in vertices):
            colors = [[round(min(c, 1) * 65535) for c in (*v.color, 1)] for v in vertices]
            columns["COLOR_0"] = self.accessor(colors, "H", VERTICES, normalized=True)
        if self.joints:
            joints = [[self.joints.index(joint) for joint, _ in v.weights] for v in vertices]
            shares = [[share for _, share in v.weights] for v in vertices]
            columns["JOINTS_0"] = self.accessor([(j + [0] * 3)[:4] for j in joints], "B", VERTICES)
            columns["WEIGHTS_0"] = self.accessor([(s + [0] * 3)[:4] for s in shares], "f", VERTICES)
        return {
            "attributes": columns,
            "indices": self.accessor(indices, "H", INDICES),
            "material": self.material(name),
        }

    def add(self, name: str, mesh: Mesh, places: Sequence[tuple[Vec, Turn]] = ()) -> "Model":
        """Shows a mesh once, or at each of some places."""
        parts = [self.primitive(material, corners) for material, corners in mesh.parts.items()]
        node: Json = {"name": name, "mesh": self.append("meshes", {"primitives": parts})}
        if not places:
            self.roots.append(self.append("nodes", node | ({"skin": 0} if self.joints else {})))
        for number, (position, turn) in enumerate(places, 1):
            rotation = [round(part, 7) + 0.0 for part in turn]
            place = {"name": f"{name}{number}", "translation": tidy(position), "rotation": rotation}
            self.roots.append(self.append("nodes", node | place))
        return self

    def rig(self, skeleton: Skeleton) -> "Model":
        """Comes first, and skins every mesh."""
        self.joints = list(skeleton)
        for name, (parent, place) in skeleton.items():
            offset = sub(place, skeleton[parent][1] if parent else ZERO)
            children = [i for i, joint in enumerate(self.joints) if skeleton[joint][0] == name]
            node: Json = {"name": name, "translation": tidy(offset)}
            self.append("nodes", node | ({"children": children} if children else {}))
        self.roots.append(0)
        inverses = [
            (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *sub(ZERO, place), 1)
            for _, place in skeleton.values()
        ]
        joints = list(range(len(skeleton)))
        self.append("skins", {"joints": joints, "inverseBindMatrices": self.accessor(inverses)})
        return self

    def clip(self, name: str, seconds: float, frames: Sequence[Frame]) -> None:
        times = self.accessor([[seconds * i / (len(frames) - 1)] for i in range(len(frames))])
        tracks = [(0, "translation", self.accessor([frame.root for frame in frames]))]
        for node, joint in enumerate(self.joints):
            turns = [frame.turns.get(joint, Turn()) for frame in frames]
            tracks.append((node, "rotation", self.accessor(turns)))
        samplers = [{"input": times, "output": values} for _, _, values in tracks]
        channels = [
            {"sampler": i, "target": {"node": node, "path": path}}
            for i, (node, path, _) in enumerate(tracks)
        ]
        self.append("animations", {"name": name, "samplers": samplers, "channels": channels})

    def encode(self) -> bytes:
        rest = {"scenes": [{"nodes": self.roots}], "buffers": [{"byteLength": len(self.data)}]}
        text = json.dumps(self.gltf | rest, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
