#include "runtime/render/texture_cache.h"

enum {
    PAGE_SIDE = 1024,
    MOST_SHARED_SIDE = 256,
    SHELF_STEP = 8, // shelves' heights are multiples of this
};

_Static_assert(PAGE_SIDE << TD_PAINT_MOST_LEVEL <= 1 << 16, "places on a page fit a quad's texels");

typedef struct Shelf {
    uint16_t top, height, used;
} Shelf;

typedef struct Resident {
    const TdImage *image;
    uint32_t level, width, height;
    struct TdPage *page;
    uint16_t x, y;
    float opaque_share;
    struct Resident *next;
} Resident;

typedef struct TdPage {
    const TdGpuTexture *texture;
    uint64_t last_drawn;
    Resident *residents;
    size_t living, departed; // texels; room is not reused, so a page of mostly departed ones goes
    uint32_t border;         // 0 on a page for one image
    uint32_t shelf_count;
    Shelf shelves[PAGE_SIDE / SHELF_STEP];
} TdPage;

static size_t texels_of(const Resident *resident) {
    return (size_t)resident->width * resident->height;
}

// Images are aligned, which leaves their addresses' low bits for the level.
static uint64_t key_of(const TdImage *image, uint32_t level) {
    return (uintptr_t)image + level;
}

static size_t bytes_of(const TdPage *page) {
    return (size_t)page->texture->width * page->texture->height * 4;
}

static bool find_room(TdPage *page, Resident *resident) {
    uint32_t width = resident->width + 2 * page->border, top = 0;
    uint32_t height =
        (resident->height + 2 * page->border + SHELF_STEP - 1) / SHELF_STEP * SHELF_STEP;
    Shelf *shelf = page->shelves, *end = shelf + page->shelf_count;
    for (; shelf < end; top += shelf++->height)
        if (shelf->height >= height && shelf->height <= height * 3 / 2 &&
            shelf->used + width <= PAGE_SIDE)
            break;
    if (shelf == end) {
        if (top + height > PAGE_SIDE)
            return false;
        *shelf = (Shelf){(uint16_t)top, (uint16_t)height, 0};
        page->shelf_count++;
    }
    resident->x = (uint16_t)(shelf->used + page->border);
    resident->y = (uint16_t)(shelf->top + page->border);
    shelf->used = (uint16_t)(shelf->used + width);
    return true;
}

static TdPage *add_page(TdTextureCache *cache, uint32_t width, uint32_t height, TdError *error) {
    TdPage *page = TD_NEW(NULL, TdPage);
    if (!page || !TD_RESERVE(&cache->pages, NULL, (size_t)cache->pages.count + 1))
        (void)td_fail_memory(error);
    else
        page->texture = cache->gpu->backend->create_texture(
            cache->gpu, &(TdGpuTexture){TD_GPU_BGRA8, width, height}, error);
    if (!page || !page->texture) {
        TD_DELETE(NULL, page);
        return NULL;
    }
    cache->bytes += bytes_of(page);
    cache->pages.items[cache->pages.count++] = page;
    return page;
}

static bool choose_page(TdTextureCache *cache, Resident *resident, TdError *error) {
    if (resident->width > MOST_SHARED_SIDE || resident->height > MOST_SHARED_SIDE) {
        resident->page = add_page(cache, resident->width, resident->height, error);
        return resident->page != NULL;
    }
    for (uint32_t i = cache->pages.count; i-- > 0;) {
        resident->page = cache->pages.items[i];
        if (resident->page->border && find_room(resident->page, resident))
            return true;
    }
    resident->page = add_page(cache, PAGE_SIDE, PAGE_SIDE, error);
    if (!resident->page)
        return false;
    resident->page->border = 1;
    return find_room(resident->page, resident);
}

static uint32_t nearest_within(uint32_t at, uint32_t border, uint32_t size) {
    return at < border ? 0 : at - border < size ? at - border : size - 1;
}

// Premultiplying keeps the colour of transparent texels from showing as a fringe.
static uint32_t premultiplied_texel(const uint8_t *pixel) {
    uint32_t alpha = pixel[3];
    return (pixel[2] * alpha + 127) / 255 | (pixel[1] * alpha + 127) / 255 << 8 |
           (pixel[0] * alpha + 127) / 255 << 16 | alpha << 24;
}

// The mean of the pixels that one texel of a level stands for.
static uint32_t reduced_texel(const TdImage *image, uint32_t level, uint32_t x, uint32_t y) {
    uint32_t blue = 0, green = 0, red = 0, alpha = 0, count = 0;
    for (size_t row = y << level; row < (y + 1) << level && row < image->height; row++) {
        for (size_t column = x << level; column < (x + 1) << level && column < image->width;
             column++) {
            const uint8_t *pixel = image->pixels + (row * image->width + column) * 4;
            red += (uint32_t)pixel[0] * pixel[3];
            green += (uint32_t)pixel[1] * pixel[3];
            blue += (uint32_t)pixel[2] * pixel[3];
            alpha += pixel[3] * 255u;
            count++;
        }
    }
    uint32_t whole = count ? count * 255 : 1, half = whole / 2;
    return (blue + half) / whole | (green + half) / whole << 8 | (red + half) / whole << 16 |
           (alpha + half) / whole << 24;
}

static bool upload(TdGpu *gpu, Resident *resident, TdError *error) {
    const TdImage *image = resident->image;
    uint32_t border = resident->page->border;
    uint32_t width = resident->width + 2 * border, height = resident->height + 2 * border;
    TdRect area = {resident->x - (int)border, resident->y - (int)border, (int)width, (int)height};
    uint32_t *to = gpu->backend->write_texture(gpu, resident->page->texture, 0, area, error);
    if (!to)
        return false;
    size_t opaque = 0;
    for (uint32_t row = 0; row < height; row++) {
        uint32_t y = nearest_within(row, border, resident->height);
        for (uint32_t column = 0; column < width; column++) {
            uint32_t x = nearest_within(column, border, resident->width);
            uint32_t texel =
                resident->level
                    ? reduced_texel(image, resident->level, x, y)
                    : premultiplied_texel(image->pixels + ((size_t)y * image->width + x) * 4);
            opaque += texel >> 24 == 255;
            *to++ = texel;
        }
    }
    resident->opaque_share = (float)opaque / (float)(width * height);
    return true;
}

static Resident *admit(TdTextureCache *cache, const TdImage *image, uint32_t level,
                       TdError *error) {
    Resident found = {image, level, ((image->width - 1) >> level) + 1,
                      ((image->height - 1) >> level) + 1};
    if (!choose_page(cache, &found, error) || !upload(cache->gpu, &found, error))
        return NULL;
    Resident *resident = TD_NEW(NULL, Resident);
    TdMapEntry *entry = resident ? td_map_put(&cache->places, NULL, key_of(image, level)) : NULL;
    if (!entry) {
        TD_DELETE(NULL, resident);
        (void)td_fail_memory(error);
        return NULL;
    }
    td_image_retain(image);
    found.next = found.page->residents;
    found.page->living += texels_of(&found);
    *resident = found;
    entry->pointer = found.page->residents = resident;
    return resident;
}

bool td_texture_cache_find(TdTextureCache *cache, const TdImage *image, uint32_t level,
                           TdPlace *place, TdError *error) {
    level = level < TD_PAINT_MOST_LEVEL ? level : TD_PAINT_MOST_LEVEL;
    const TdMapEntry *entry = td_map_find(&cache->places, key_of(image, level));
    const Resident *resident = entry ? entry->pointer : admit(cache, image, level, error);
    if (!resident)
        return false;
    TdPage *page = resident->page;
    page->last_drawn = cache->frame;
    uint32_t bits = page->border ? TD_PAINT_MOST_LEVEL : level;
    *place = (TdPlace){page->texture,
                       1u << bits,
                       (uint16_t)(resident->x << bits),
                       (uint16_t)(resident->y << bits),
                       bits - level,
                       resident->opaque_share};
    return true;
}

size_t td_texture_cache_others(const TdTextureCache *cache, const TdImage *image) {
    size_t others = td_image_holders(image);
    for (uint32_t level = 0; level <= TD_PAINT_MOST_LEVEL; level++)
        others -= td_map_find(&cache->places, key_of(image, level)) != NULL;
    return others;
}

static void dismiss(TdTextureCache *cache, Resident **link) {
    Resident *resident = *link;
    *link = resident->next;
    resident->page->living -= texels_of(resident);
    resident->page->departed += texels_of(resident);
    td_map_remove(&cache->places, key_of(resident->image, resident->level));
    td_image_release(resident->image);
    TD_DELETE(NULL, resident);
}

static void drop_page(TdTextureCache *cache, uint32_t index) {
    TdPage *page = cache->pages.items[index];
    cache->pages.items[index] = cache->pages.items[--cache->pages.count];
    while (page->residents)
        dismiss(cache, &page->residents);
    cache->bytes -= bytes_of(page);
    cache->gpu->backend->destroy_texture(cache->gpu, page->texture);
    TD_DELETE(NULL, page);
}

// What this frame drew stays whatever the budget, or every frame would upload it again.
static bool drop_stalest(TdTextureCache *cache) {
    uint32_t stalest = 0;
    for (uint32_t i = 1; i < cache->pages.count; i++)
        if (cache->pages.items[i]->last_drawn < cache->pages.items[stalest]->last_drawn)
            stalest = i;
    if (cache->pages.items[stalest]->last_drawn == cache->frame)
        return false;
    drop_page(cache, stalest);
    return true;
}

void td_texture_cache_end_frame(TdTextureCache *cache) {
    for (uint32_t i = cache->pages.count; i-- > 0;) {
        TdPage *page = cache->pages.items[i];
        for (Resident **link = &page->residents; *link;) {
            if (td_texture_cache_others(cache, (*link)->image))
                link = &(*link)->next;
            else
                dismiss(cache, link);
        }
        if (!page->residents ||
            (page->departed > page->living && page->departed > PAGE_SIDE * PAGE_SIDE / 4))
            drop_page(cache, i);
    }
    while (cache->bytes > cache->budget && drop_stalest(cache))
        continue;
    cache->frame++;
}

void td_texture_cache_free(TdTextureCache *cache) {
    while (cache->pages.count)
        drop_page(cache, cache->pages.count - 1);
    TD_FREE_ARRAY(&cache->pages, NULL);
    td_map_free(&cache->places, NULL);
}
