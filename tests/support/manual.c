#include "tests/support/manual.h"

#include "runtime/base/text.h"

#include <stdlib.h>
#include <unistd.h>

#define FENCE "```"
#define ELLIPSIS "…"

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

TestPage test_page_open(const char *name) {
    const char *path = test_format("docs/%s", name);
    setenv("TANDEM", TEST_SOURCE_DIR, true);
    return (TestPage){path, test_read(test_format(TEST_SOURCE_DIR "/%s", path))};
}

const char *test_page_line(TestPage *page) {
    if (!*page->rest)
        return NULL;
    size_t length = strcspn(page->rest, "\n");
    const char *line = td_arena_text(test_arena(), page->rest, length);
    page->rest += length + (page->rest[length] == '\n');
    page->line++;
    return line;
}

// NULL at the heading, or without one at the page's end.
static const char *line_before(TestPage *page, const char *heading) {
    const char *line = test_page_line(page);
    ck_assert_msg(line || !heading, "%s has no line \"%s\"", page->path, heading);
    return line && heading && strcmp(line, heading) == 0 ? NULL : line;
}

// Takes lines up to one that begins with either text, and leaves that one.
static const char *read_until(TestPage *page, const char *one, const char *other) {
    const char *start = page->rest;
    while (*page->rest && !begins(page->rest, one) && !begins(page->rest, other))
        test_page_line(page);
    return td_arena_text(test_arena(), start, (size_t)(page->rest - start));
}

// An ellipsis stands for any text within a line.
static bool matches(const char *text, const char *pattern) {
    for (; !begins(pattern, ELLIPSIS); text++, pattern++)
        if (*text != *pattern || !*text)
            return *text == *pattern;
    for (; !matches(text, pattern + strlen(ELLIPSIS)); text++)
        if (!*text || *text == '\n')
            return false;
    return true;
}

// Runs the line that was just read, and gives all that it printed. Two seconds without a window
// stand in for a game that the reader would play.
static const char *run(const TestPage *page, const char *command) {
    const char *comment = strstr(command, "  # ");
    const char *note = comment ? comment : "";
    if (comment)
        command = test_format("%.*s", (int)(comment - command), command);
    if (begins(command, "cd ")) {
        ck_assert_msg(!chdir(command + 3), "%s:%d: no such folder", page->path, page->line);
        return "";
    }
    bool plays = begins(command, "tandem-player ") || strstr(note, "# play");
    bool window = plays && !strstr(command, "--headless");
    TestRun done = test_run("{ %s%s; } 2>&1", command, window ? " --headless --ticks 120" : "");
    ck_assert_msg(done.status == (strstr(note, "# fails") != NULL), "%s:%d: status %d:\n%.2000s",
                  page->path, page->line, done.status, done.out);
    return done.out;
}

static void run_block(TestPage *page, bool shows_output) {
    while (*page->rest && !begins(page->rest, FENCE)) {
        const char *command = test_page_line(page);
        if (!shows_output) {
            run(page, command);
            continue;
        }
        int line = page->line;
        ck_assert_msg(begins(command, "$ "), "%s:%d: expected a command", page->path, line);
        const char *printed = run(page, command + 2);
        ck_assert_msg(matches(printed, read_until(page, "$ ", FENCE)),
                      "%s:%d: the command printed something else:\n%.2000s", page->path, line,
                      printed);
    }
}

// The FILE of a paragraph that ends in "`FILE`:", or NULL.
static const char *file_named(const char *paragraph) {
    if (!td_text_ends_with(paragraph, "`:"))
        return NULL;
    const char *name = strrchr(test_format("%.*s", (int)strlen(paragraph) - 2, paragraph), '`');
    return name && strchr(name, '.') ? name + 1 : NULL;
}

static void write_block(const char *file, const char *block, bool above_last_line) {
    if (above_last_line) {
        const char *old = test_read(file);
        size_t last = strlen(old) - 1;
        while (last && old[last - 1] != '\n')
            last--;
        block = test_format("%.*s%s%s", (int)last, old, block, old + last);
    }
    test_write(file, block);
}

// After its opening fence. Says whether the block was something to do.
static bool follow_block(TestPage *page, const char *language, const char *paragraph) {
    const char *file = file_named(paragraph);
    bool is_console = strcmp(language, "console") == 0;
    bool is_commands = is_console || strcmp(language, "sh") == 0;
    if (is_commands)
        run_block(page, is_console);
    const char *block = read_until(page, FENCE, FENCE);
    if (file && !is_commands)
        write_block(file, block, strstr(paragraph, "bove its last line") != NULL);
    test_page_line(page);
    return file || is_commands;
}

void test_page_follow(TestPage *page, const char *heading) {
    const char *paragraph = "";
    bool paragraph_ended = false, acted = false;
    for (const char *line; (line = line_before(page, heading));) {
        if (begins(line, FENCE)) {
            acted |= follow_block(page, line + strlen(FENCE), paragraph);
            paragraph = "";
        } else if (*line) {
            paragraph = paragraph_ended ? line : test_format("%s %s", paragraph, line);
        }
        paragraph_ended = !*line;
    }
    ck_assert_msg(acted, "%s:%d: found nothing to do", page->path, page->line);
}
