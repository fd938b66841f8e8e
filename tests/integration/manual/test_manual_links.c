// What the manual and the READMEs point at must be there: links, headings, paths and C names.
#include "runtime/base/file.h"
#include "runtime/base/text.h"
#include "tests/support/manual.h"

#include <ctype.h>

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define PATH_BYTES NAME_BYTES "-./*"

static const char *const top_folders[] = {".ci",     "cmake",     "docs",     "editor",
                                          "player",  "plugins",   "projects", "resources",
                                          "runtime", "scripting", "systems",  "tests"};

// A game's folder and a build folder have a tests/ and a plugins/ too.
static const char *const endings_elsewhere[] = {".so",    ".dll",       ".lua",
                                                ".jsonl", "tests/lib/", "plugins/tandem-assimp"};

typedef struct Checker {
    const char *root;
    TdBuffer code; // all the C there is
    TD_ARRAY_OF(const char *) pages;
    TdBuffer faults;
    TestPage page;
    const char *folder; // of the page
} Checker;

static bool exists(const char *folder, const char *path) {
    return td_file_info(test_format("%s/%s", folder, path)).kind != TD_FILE_MISSING;
}

static void report(Checker *checker, const char *kind, const char *what) {
    td_buffer_format(&checker->faults, "%s:%d: no %s %s\n",
                     checker->page.path + strlen(checker->root) + 1, checker->page.line, kind,
                     what);
}

static const char *span(const char *text, size_t length) {
    return td_arena_text(test_arena(), text, length);
}

typedef struct Walk {
    Checker *checker;
    const char *folder;
} Walk;

static void gather(void *user, const char *name) {
    const Walk *walk = user;
    const char *path = test_format("%s/%s", walk->folder, name);
    TdError error;
    if (td_file_info(path).kind == TD_FILE_FOLDER && name[0] != '.')
        assert_ok(td_folder_list(path, gather, &(Walk){walk->checker, path}, &error));
    else if (td_text_ends_with(name, ".md"))
        ck_assert(TD_APPEND(&walk->checker->pages, NULL, path));
    else if (td_text_ends_with(name, ".h") || td_text_ends_with(name, ".c"))
        assert_ok(td_file_read(path, SIZE_MAX, &walk->checker->code, &error));
}

// As GitHub makes it from a heading.
static const char *anchor_of(const char *heading) {
    char *anchor = td_arena_alloc(test_arena(), strlen(heading) + 1), *end = anchor;
    for (const char *at = heading + strspn(heading, "# "); *at; at++)
        if (*at == ' ' || strchr(NAME_BYTES "-", *at))
            *end++ = (char)(*at == ' ' ? '-' : tolower(*at));
    return anchor;
}

static bool has_anchor(const char *path, const char *anchor) {
    TestPage page = {path, test_read(path)};
    bool fenced = false;
    for (const char *line; (line = test_page_line(&page));) {
        fenced ^= strncmp(line, "```", 3) == 0;
        if (!fenced && line[0] == '#' && strcmp(anchor_of(line), anchor) == 0)
            return true;
    }
    return false;
}

static void check_link(Checker *checker, const char *target) {
    if (strstr(target, "://"))
        return;
    size_t length = strcspn(target, "#");
    const char *file = span(target, length);
    const char *path = length ? test_format("%s/%s", checker->folder, file) : checker->page.path;
    if (!exists(checker->folder, file))
        report(checker, "file", target);
    else if (target[length] && !has_anchor(path, target + length + 1))
        report(checker, "heading", target);
}

// A path in the checkout; or in a sample's README, one in backquotes that lies in that sample.
static void check_path(Checker *checker, const char *path, bool quoted) {
    size_t first = strcspn(path, "/");
    if (!path[first] || strchr(path, '*') || strstr(path, "NAME") || exists(checker->root, path) ||
        exists(checker->folder, path))
        return;
    bool ours = false;
    for (size_t i = 0; i < TD_COUNT(top_folders); i++)
        ours |= strcmp(span(path, first), top_folders[i]) == 0;
    bool shared = strncmp(path, "tests/", 6) == 0 || strncmp(path, "plugins/", 8) == 0;
    for (size_t i = 0; shared && i < TD_COUNT(endings_elsewhere); i++)
        ours &= !td_text_ends_with(path, endings_elsewhere[i]);
    if (ours || (quoted && exists(checker->folder, "project.json")))
        report(checker, "path", path);
}

static void check_name(Checker *checker, const char *name) {
    bool ours = !strncmp(name, "td_", 3) || !strncmp(name, "TD_", 3) ||
                (!strncmp(name, "Td", 2) && isupper((unsigned char)name[2]));
    // TD_PLUGIN makes the names of entry points.
    if (!ours || strstr(name, "NAME_") || !strncmp(name, "td_plugin_", 10))
        return;
    for (const char *at = td_buffer_text(&checker->code); (at = strstr(at, name)); at++)
        if (td_text_ends_with(name, "_") || !strspn(at + strlen(name), NAME_BYTES))
            return;
    report(checker, "C name", name);
}

static void check_line(Checker *checker, const char *line, bool fenced) {
    for (const char *at = line; !fenced && (at = strstr(at, "](")); at += 2)
        check_link(checker, span(at + 2, strcspn(at + 2, ")")));
    for (const char *at = line; *(at += strcspn(at, PATH_BYTES)); at += strspn(at, PATH_BYTES)) {
        size_t length = strspn(at, PATH_BYTES);
        bool quoted = at > line && at[-1] == '`';
        check_path(checker, span(at, length - (at[length - 1] == '.')), quoted);
    }
    for (const char *at = line; *(at += strcspn(at, NAME_BYTES)); at += strspn(at, NAME_BYTES))
        check_name(checker, span(at, strspn(at, NAME_BYTES)));
}

static void check_page(Checker *checker, const char *path) {
    checker->page = (TestPage){path, test_read(path)};
    checker->folder = span(path, (size_t)(strrchr(path, '/') - path));
    const char *readme = test_read(test_format("%s/README.md", checker->root));
    const char *name = path + strlen(checker->root) + 1;
    if (!strncmp(name, "docs/", 5) && !strstr(readme, test_format("](%s", name)))
        report(checker, "link from the README to", name);
    bool fenced = false;
    for (const char *line; (line = test_page_line(&checker->page));) {
        fenced ^= strncmp(line, "```", 3) == 0;
        check_line(checker, line, fenced);
    }
}

// A line for each fault.
static const char *check_tree(const char *root) {
    Checker checker = {root};
    gather(&(Walk){&checker, root}, "README.md");
    for (size_t i = 0; i < TD_COUNT(top_folders); i++)
        gather(&(Walk){&checker, root}, top_folders[i]);
    for (uint32_t i = 0; i < checker.pages.count; i++)
        check_page(&checker, checker.pages.items[i]);
    const char *faults = test_format("%s", td_buffer_text(&checker.faults));
    TD_FREE_ARRAY(&checker.pages, NULL);
    td_buffer_free(&checker.code);
    td_buffer_free(&checker.faults);
    return faults;
}

START_TEST(all_that_the_manual_names_is_there) {
    const char *faults = check_tree(TEST_SOURCE_DIR);
    ck_assert_msg(!*faults, "\n%.3000s", faults);
}
END_TEST

START_TEST(each_kind_of_fault_is_noticed) {
    test_write("runtime/a.h", "void td_there_too(void), td_here(void);");
    test_write("README.md", "[a](docs/a.md#the-gpus-part), [b](docs/a.md#fenced), [c](c.md)\n"
                            "runtime/a.h, runtime/b.h. `td_here` and `td_there`\n");
    test_write("docs/a.md", "## The `GPU`'s part\n```\n# fenced\n```\n");
    test_write("docs/b.md", "[up](#nowhere)\n");
    test_write("projects/a/project.json", "{}");
    test_write("projects/a/README.md", "`lib/a.lua` and/or `runtime/a.h`\n");
    ck_assert_str_eq(check_tree("."), "README.md:1: no heading docs/a.md#fenced\n"
                                      "README.md:1: no file c.md\n"
                                      "README.md:2: no path runtime/b.h\n"
                                      "README.md:2: no C name td_there\n"
                                      "docs/b.md:0: no link from the README to docs/b.md\n"
                                      "docs/b.md:1: no heading #nowhere\n"
                                      "projects/a/README.md:1: no path lib/a.lua\n");
}
END_TEST

TEST_MAIN(all_that_the_manual_names_is_there, each_kind_of_fault_is_noticed)
