// The font files, which the assembler copies in from where the build found them.
#include "editor/gui/bridge.h"

#include "runtime/base/embed.h"

TD_EMBED(plain_font, TD_PLAIN_FONT);
TD_EMBED(bold_font, TD_BOLD_FONT);
TD_EMBED(code_font, TD_CODE_FONT);
TD_EMBED(icon_font, TD_ICON_FONT);

TdFontFiles td_gui_font_files(void) {
    return (TdFontFiles){{plain_font, plain_font_end},
                         {bold_font, bold_font_end},
                         {code_font, code_font_end},
                         {icon_font, icon_font_end}};
}
