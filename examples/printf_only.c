/* An allocator that writes gclens's event stream with nothing but printf.
 *
 *     cc examples/printf_only.c -o printf_only && ./printf_only > printf-only.jsonl
 *
 * The allocator serves power-of-two blocks from the pages of one memory file. The program stands in
 * for a minute of a game: its stacks and its clock are made up, where a real one would call
 * backtrace() and clock_gettime(). It has two bugs to find: the glyph cache never frees, and a
 * sound is written to after it was freed. */

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { PAGE_BYTES = 256 << 10, PAGES = 1024, SMALLEST_BLOCK = 4 << 10, MAX_DEPTH = 6 };
enum { FRAMES = 600, FRAME_MS = 100, LEVEL_FRAMES = 200, FOREVER = FRAMES + 1, MAX_LIVE = 2048 };

/* ---- The program's functions, and the places where it allocates. */

enum function {
    NONE, MAIN, LOOP, LOAD_LEVEL, RENDER, UPDATE, TEXTURE, MESH, PARTICLES, LABEL, GLYPH,
    PLAY, DECODE, MIX, RUN_SCRIPT, TABLE, CONCAT, CONTACTS, SNAPSHOT, END_FRAME
};

static const struct symbol { const char *function, *file; int line; } symbols[] = {
    [MAIN] = {"main", "main.cpp", 31},
    [LOOP] = {"game::Loop::run", "loop.cpp", 58},
    [LOAD_LEVEL] = {"game::Level::load", "level.cpp", 112},
    [RENDER] = {"gfx::Scene::render", "scene.cpp", 204},
    [UPDATE] = {"game::World::update", "world.cpp", 87},
    [TEXTURE] = {"gfx::Texture::decode", "texture.cpp", 143},
    [MESH] = {"gfx::Mesh::build", "mesh.cpp", 66},
    [PARTICLES] = {"gfx::Emitter::spawn", "particles.cpp", 39},
    [LABEL] = {"ui::Label::draw", "label.cpp", 74},
    [GLYPH] = {"ui::GlyphCache::rasterize", "glyph_cache.cpp", 121},
    [PLAY] = {"audio::Mixer::play", "mixer.cpp", 95},
    [DECODE] = {"audio::Sound::decode", "sound.cpp", 48},
    [MIX] = {"audio::Mixer::retire", "mixer.cpp", 161},
    [RUN_SCRIPT] = {"script::Vm::call", "vm.cpp", 310},
    [TABLE] = {"script::Table::grow", "table.cpp", 52},
    [CONCAT] = {"script::String::concat", "string.cpp", 27},
    [CONTACTS] = {"physics::Solver::collide", "solver.cpp", 188},
    [SNAPSHOT] = {"net::Session::snapshot", "session.cpp", 240},
    [END_FRAME] = {"game::Loop::end_frame", "loop.cpp", 102},
};

enum tag { TEXTURES, GEOMETRY, GLYPHS, AUDIO, SCRIPTS, SIMULATION };
static const char *const tag_names[] = {"Textures", "Geometry", "Glyphs", "Audio", "Scripts", "Simulation"};

static const struct site {
    enum tag tag;
    unsigned most_bytes;
    unsigned per_level;       /* blocks allocated as a level loads */
    unsigned percent;         /* the chance of one in each frame */
    unsigned lifetime_frames; /* at most; zero for the rest of the level */
    enum function stack[MAX_DEPTH]; /* innermost first */
} sites[] = {
    {TEXTURES, 256 << 10, 24, 3, 0, {TEXTURE, LOAD_LEVEL, LOOP, MAIN}},
    {GEOMETRY, 120 << 10, 20, 0, 0, {MESH, LOAD_LEVEL, LOOP, MAIN}},
    {SCRIPTS, 40 << 10, 10, 0, 0, {TABLE, RUN_SCRIPT, LOAD_LEVEL, LOOP, MAIN}},
    {GEOMETRY, 30 << 10, 0, 25, 40, {MESH, PARTICLES, RENDER, LOOP, MAIN}},
    {GLYPHS, 64 << 10, 0, 35, FOREVER, {GLYPH, LABEL, RENDER, LOOP, MAIN}},
    {AUDIO, 200 << 10, 0, 15, 90, {DECODE, PLAY, UPDATE, LOOP, MAIN}},
    {SCRIPTS, 48 << 10, 0, 20, 150, {TABLE, RUN_SCRIPT, UPDATE, LOOP, MAIN}},
    {SCRIPTS, 6 << 10, 0, 30, 20, {CONCAT, RUN_SCRIPT, UPDATE, LOOP, MAIN}},
    {SIMULATION, 90 << 10, 0, 20, 30, {CONTACTS, UPDATE, LOOP, MAIN}},
    {SIMULATION, 20 << 10, 0, 15, 100, {SNAPSHOT, LOOP, MAIN}},
};

static unsigned frame;

/* ---- The stream. */

static unsigned address_of(enum function function) { return 0x401000 + 0x1a4 * function; }

static void begin_event(const char *name) {
    printf("{\"ev\":\"%s\",\"t\":%u", name, frame * FRAME_MS);
}

static void print_stack(const enum function *stack) {
    printf(",\"stack\":[");
    for (int depth = 0; depth < MAX_DEPTH && stack[depth] != NONE; depth++)
        printf("%s\"%#x\"", depth ? "," : "", address_of(stack[depth]));
    printf("]");
}

static void print_address(unsigned offset) { printf(",\"address\":\"0x7f3a%08x\"", offset); }

static void end_event(void) { printf("}\n"); }

/* ---- The allocator. A page holds blocks of one size and one tag, and goes back when empty. */

static struct page {
    unsigned block_bytes;
    enum tag tag;
    unsigned long long used; /* a bit for each block */
} pages[PAGES];

/* The page's first free block, which lies past its end when it is full. */
static unsigned free_block(const struct page *page) {
    unsigned block = 0;
    while (block < 64 && (page->used >> block & 1)) block++;
    return block;
}

/* A page with room for such a block, committed if need be; PAGES if there is none. */
static unsigned find_page(unsigned block_bytes, const struct site *site) {
    unsigned empty = PAGES;
    for (unsigned index = PAGES; index-- > 0;) {
        const struct page *page = &pages[index];
        if (!page->used)
            empty = index;
        else if (page->block_bytes == block_bytes && page->tag == site->tag &&
                 free_block(page) < PAGE_BYTES / block_bytes)
            return index;
    }
    if (empty < PAGES) {
        pages[empty] = (struct page){block_bytes, site->tag, 0};
        begin_event("file_alloc");
        printf(",\"id\":1,\"offset\":%u,\"size\":%d,\"tag\":\"%s\"", empty * PAGE_BYTES, PAGE_BYTES,
               tag_names[site->tag]);
        print_stack(site->stack);
        end_event();
    }
    return empty;
}

/* Gives the block's offset in the file, or returns 0 when the file is full. */
static int allocate(unsigned bytes, const struct site *site, unsigned *offset) {
    unsigned block_bytes = SMALLEST_BLOCK;
    while (block_bytes < bytes) block_bytes *= 2;
    unsigned index = find_page(block_bytes, site);
    if (index == PAGES) return 0;
    unsigned block = free_block(&pages[index]);
    pages[index].used |= 1ULL << block;
    *offset = index * PAGE_BYTES + block * block_bytes;

    begin_event("alloc");
    print_address(*offset);
    printf(",\"asked\":%u,\"got\":%u", bytes, block_bytes);
    print_stack(site->stack);
    end_event();
    return 1;
}

static void release(unsigned offset, const enum function *stack) {
    begin_event("free");
    print_address(offset);
    print_stack(stack);
    end_event();

    struct page *page = &pages[offset / PAGE_BYTES];
    page->used &= ~(1ULL << (offset % PAGE_BYTES / page->block_bytes));
    if (!page->used) {
        begin_event("file_free");
        printf(",\"id\":1,\"offset\":%u,\"size\":%d", offset - offset % PAGE_BYTES, PAGE_BYTES);
        end_event();
    }
}

/* ---- The game. */

static struct object { unsigned offset, last_frame; enum tag tag; } live[MAX_LIVE];
static unsigned live_count;

static unsigned random_below(unsigned limit) {
    static unsigned long long state = 7;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)(state >> 33) % limit;
}

static void create(const struct site *site) {
    unsigned lifetime = site->lifetime_frames;
    struct object object = {0, frame - frame % LEVEL_FRAMES + LEVEL_FRAMES, site->tag};
    if (lifetime) object.last_frame = frame + (lifetime == FOREVER ? FOREVER : 1 + random_below(lifetime));
    unsigned bytes = site->most_bytes / 8 + random_below(site->most_bytes / 8 * 7);
    if (live_count < MAX_LIVE && allocate(bytes, site, &object.offset)) live[live_count++] = object;
}

static void destroy(struct object object) {
    static const enum function by_mixer[MAX_DEPTH] = {MIX, UPDATE, LOOP, MAIN};
    static const enum function by_loop[MAX_DEPTH] = {END_FRAME, LOOP, MAIN};
    static int has_written_late;
    release(object.offset, object.tag == AUDIO ? by_mixer : by_loop);
    if (object.tag == AUDIO && frame > FRAMES / 2 && !has_written_late) {
        has_written_late = 1;
        begin_event("write");
        print_address(object.offset);
        end_event();
    }
}

static void play_frame(void) {
    for (unsigned index = live_count; index-- > 0;) {
        if (live[index].last_frame > frame) continue;
        destroy(live[index]);
        live[index] = live[--live_count];
    }
    for (const struct site *site = sites; site < sites + COUNT(sites); site++) {
        unsigned count = frame % LEVEL_FRAMES == 0 ? site->per_level : 0;
        for (count += random_below(100) < site->percent; count > 0; count--) create(site);
    }
    if (frame % 10 == 9) {
        begin_event("native_snapshot");
        end_event();
    }
}

int main(void) {
    printf("{\"gclens\":1,\"name\":\"game allocator\"}\n");
    for (unsigned function = MAIN; function < COUNT(symbols); function++)
        printf("{\"ev\":\"symbol\",\"address\":\"%#x\",\"function\":\"%s\",\"file\":\"%s\",\"line\":%d}\n",
               address_of(function), symbols[function].function, symbols[function].file,
               symbols[function].line);
    printf("{\"ev\":\"file_open\",\"id\":1,\"name\":\"game heap\"}\n");
    for (frame = 0; frame < FRAMES; frame++) play_frame();
    return 0;
}
