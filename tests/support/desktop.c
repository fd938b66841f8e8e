#include "tests/support/desktop.h"

#include "runtime/base/thread.h"
#include "tests/support/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *test_await(const char *format, ...) {
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    for (double end = td_clock() + PATIENCE_SECONDS;; td_sleep(0.04)) {
        TestRun run = test_run("%s", command);
        size_t length = strlen(run.out);
        if (run.status == 0)
            return test_format("%.*s", (int)length - (length && run.out[length - 1] == '\n'),
                               run.out);
        ck_assert_msg(td_clock() < end, "waited in vain for: %s\n%.1000s%.1000s", command, run.out,
                      run.err);
    }
}

void test_desktop_start(double scale) {
    test_desktop_start_sized(scale, 800, 600);
}

void test_desktop_start_sized(double scale, int width, int height) {
    test_needs_linux("an X11 desktop");
    test_spawn(test_format(
        "Xvfb -displayfd 1 -screen 0 %dx%dx24 -nolisten tcp -noreset >display 2>xvfb.log", width,
        height));
    setenv("DISPLAY", test_format(":%s", test_await("grep . display")), true);
    unsetenv("WAYLAND_DISPLAY");
    setenv("TANDEM_GPU_VALIDATE", "1", true);
    test_await("xprop -root -f RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: %d'",
               (int)(96 * scale));
    // With its usual mouse bindings the window manager holds each press until it has seen it, and
    // on a busy machine later keys and moves overtake the press.
    test_write("wm.xml", "<openbox_config xmlns='http://openbox.org/3.4/rc'><mouse/><keyboard>"
                         "<keybind key='A-F4'><action name='Close'/></keybind>"
                         "</keyboard></openbox_config>");
    test_spawn("env HOME=\"$PWD\" openbox --config-file wm.xml --sm-disable "
               "--startup 'touch managed' >wm.log 2>&1");
    test_await("test -e managed");
}
