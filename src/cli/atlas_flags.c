// msdf-atlas-gen's command line, with its defaults, so that a build script needs only a new name.
#include "atlas.h"
#include "values.h"

#include <string.h>

enum { MAX_VARIANTS = 64 };

/// What comes between two -and flags.
typedef struct input {
    nf_atlas_source source;
    const char *set, *name;
    bool has_set, set_is_file, by_glyph;
    double scale;
} input;

typedef struct generator {
    input inputs[MAX_VARIANTS], *current;
    atlas_plan plan;
    request general;
    double size, least_size, padding[2], em_padding[2]; ///< Paddings are inner, then outer.
    bool has_dimensions, has_shape;
    const char *format;
} generator;

typedef struct flag flag;
struct flag {
    const char *name, *value; ///< As in an option.
    bool (*read)(generator *self, const flag *row, argument given);
    int detail; ///< For a function that serves several.
};

static bool read_font(generator *self, const flag *row, argument given)
{
    (void)row;
    return read_path(given, &self->current->source.path);
}

enum { FROM_FILE = 1, BY_GLYPH = 2 };

static bool read_set(generator *self, const flag *row, argument given)
{
    self->current->set = given.text;
    self->current->has_set = true;
    self->current->set_is_file = row->detail & FROM_FILE;
    self->current->by_glyph = row->detail & BY_GLYPH;
    return true;
}

/// All but the name carries on to the next input.
static bool read_and(generator *self, const flag *row, argument given)
{
    (void)row;
    (void)given;
    if (self->current + 1 == self->inputs + MAX_VARIANTS)
        return REFUSE("-and joins at most %d inputs", MAX_VARIANTS);
    self->current[1] = *self->current;
    (++self->current)->name = NULL;
    return true;
}

enum { NAME, IMAGE, JSON, CSV, FORMAT };

static bool read_word(generator *self, const flag *row, argument given)
{
    nf_atlas_files *files = &self->plan.files;
    const char **places[] = {&self->current->name, &files->image, &files->json, &files->csv,
                             &self->format};
    int index;
    return (row->detail != FORMAT || read_choice(given, &index)) &&
           read_path(given, places[row->detail]);
}

enum { SCALE, SIZE, LEAST_SIZE, RANGE, EM_RANGE, PADDING, OUTER, EM_PADDING, EM_OUTER };

static bool read_number(generator *self, const flag *row, argument given)
{
    nf_atlas_options *options = &self->plan.options;
    double *places[] = {&self->current->scale, &self->size,          &self->least_size,
                        &options->range,       &options->range,      &self->padding[0],
                        &self->padding[1],     &self->em_padding[0], &self->em_padding[1]};
    double *place = places[row->detail];
    if (place == &options->range)
        options->range_in_ems = row->detail == EM_RANGE;
    if (row->detail < PADDING)
        return read_positive(given, "a number above 0", place);
    return (scan_numbers(given.text, place, 1) && *place >= 0 && *place <= NF_MAX_PAGE_SIDE) ||
           refuse_value(given, "a number from 0 to 16384");
}

enum { TYPE, ORIGIN, ALIGN };

static bool read_one_of(generator *self, const flag *row, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    if (row->detail == TYPE)
        self->plan.options.type = (nf_atlas_type)index;
    else if (row->detail == ORIGIN)
        self->plan.files.y_down = index % 2;
    else
        self->plan.options.whole_offsets = index >= 3;
    return true;
}

static bool read_shape(generator *self, const flag *row, argument given)
{
    (void)given;
    nf_atlas_options *options = &self->plan.options;
    options->shape = (nf_page_shape)row->detail;
    options->page_size[0] = options->page_size[1] = NF_MAX_PAGE_SIDE;
    self->has_dimensions = false;
    self->has_shape = true;
    return true;
}

/// The width and the height are its two values in turn.
static bool read_dimension(generator *self, const flag *row, argument given)
{
    (void)row;
    int *sides = self->plan.options.page_size;
    self->plan.options.shape = NF_PAGE_FIXED;
    self->has_dimensions = self->has_shape = true;
    sides[0] = sides[1];
    return read_whole(given, 1, NF_MAX_PAGE_SIDE, &sides[1]);
}

enum { GRID, COLUMNS, CELL, CELL_SHAPE, FIXED_ORIGIN };

/// Each of these flags asks for a grid. A cell's width and height come in turn.
static bool read_grid(generator *self, const flag *row, argument given)
{
    nf_atlas_grid *grid = &self->plan.options.grid;
    grid->is_uniform = true;
    if (row->detail == GRID)
        return true;
    if (row->detail == COLUMNS)
        return read_whole(given, 1, NF_MAX_PAGE_SIDE, &grid->columns);
    if (row->detail == CELL) {
        grid->cell[0] = grid->cell[1];
        return read_whole(given, 1, NF_MAX_PAGE_SIDE, &grid->cell[1]);
    }
    int index;
    if (!read_choice(given, &index))
        return false;
    if (row->detail == CELL_SHAPE)
        grid->cell_shape = (nf_page_shape)index;
    for (int axis = 0; row->detail == FIXED_ORIGIN && axis < 2; axis++)
        grid->fixed_origin[axis] = index >> axis & 1;
    return true;
}

static bool read_threads(generator *self, const flag *row, argument given)
{
    (void)row;
    return read_whole(given, 0, NF_MAX_THREADS, &self->general.threads);
}

enum { KERNING, NO_KERNING, QUIET, HELP };

static bool read_switch(generator *self, const flag *row, argument given)
{
    (void)given;
    bool *no_kerning = &self->plan.options.no_kerning;
    bool *places[] = {no_kerning, no_kerning, &self->general.quiet, &self->general.help};
    *places[row->detail] = row->detail != KERNING;
    return true;
}

/// Those without a function tune steps that are always taken here, and change nothing.
static const flag flags[] = {
    {"-font", "FILE", read_font, 0},
    {"-varfont", "FILE?AXIS=VALUE", read_font, 0},
    {"-fontscale", "SCALE", read_number, SCALE},
    {"-fontname", "NAME", read_word, NAME},
    {"-and", NULL, read_and, 0},
    {"-charset", "FILE", read_set, FROM_FILE},
    {"-chars", "ITEMS", read_set, 0},
    {"-glyphset", "FILE", read_set, FROM_FILE | BY_GLYPH},
    {"-glyphs", "ITEMS", read_set, BY_GLYPH},
    {"-allglyphs", NULL, read_set, BY_GLYPH},
    {"-type", "sdf|msdf|mtsdf|psdf|softmask|hardmask", read_one_of, TYPE},
    {"-format", "png|bin", read_word, FORMAT},
    {"-size", "PX_PER_EM", read_number, SIZE},
    {"-minsize", "PX_PER_EM", read_number, LEAST_SIZE},
    {"-pxrange", "R", read_number, RANGE},
    {"-emrange", "R", read_number, EM_RANGE},
    {"-dimensions", "W H", read_dimension, 0},
    {"-pots", NULL, read_shape, NF_PAGE_POWER_SQUARE},
    {"-potr", NULL, read_shape, NF_PAGE_POWER_RECTANGLE},
    {"-square", NULL, read_shape, NF_PAGE_SQUARE},
    {"-square2", NULL, read_shape, NF_PAGE_SQUARE_2},
    {"-square4", NULL, read_shape, NF_PAGE_SQUARE_4},
    {"-uniformgrid", NULL, read_grid, GRID},
    {"-uniformcols", "N", read_grid, COLUMNS},
    {"-uniformcell", "W H", read_grid, CELL},
    {"-uniformcellconstraint", "none|square|square2|square4|pots|potr", read_grid, CELL_SHAPE},
    {"-uniformorigin", "off|horizontal|vertical|on", read_grid, FIXED_ORIGIN},
    {"-pxalign", "off|vertical|baseline|horizontal|on", read_one_of, ALIGN},
    {"-pxpadding", "N", read_number, PADDING},
    {"-empadding", "N", read_number, EM_PADDING},
    {"-outerpxpadding", "N", read_number, OUTER},
    {"-outerempadding", "N", read_number, EM_OUTER},
    {"-yorigin", "bottom|top", read_one_of, ORIGIN},
    {"-imageout", "FILE", read_word, IMAGE},
    {"-json", "FILE", read_word, JSON},
    {"-csv", "FILE", read_word, CSV},
    {"-kerning", NULL, read_switch, KERNING},
    {"-nokerning", NULL, read_switch, NO_KERNING},
    {"-threads", "N", read_threads, 0},
    {"-quiet", NULL, read_switch, QUIET},
    {"-help", NULL, read_switch, HELP},
    {"-angle", "ANGLE", NULL, 0},
    {"-coloringstrategy", "NAME", NULL, 0},
    {"-edgecoloring", "NAME", NULL, 0},
    {"-errorcorrection", "MODE", NULL, 0},
    {"-errordeviationratio", "RATIO", NULL, 0},
    {"-errorimproveratio", "RATIO", NULL, 0},
    {"-miterlimit", "LIMIT", NULL, 0},
    {"-seed", "N", NULL, 0},
    {"-preprocess", NULL, NULL, 0},
    {"-nopreprocess", NULL, NULL, 0},
    {"-overlap", NULL, NULL, 0},
    {"-nooverlap", NULL, NULL, 0},
    {"-scanline", NULL, NULL, 0},
    {"-noscanline", NULL, NULL, 0},
    {0},
};

/// That tool takes two dashes as one.
static const flag *find_flag(const char *word)
{
    word += word[0] == '-' && word[1] == '-';
    for (const flag *row = flags; row->name; row++)
        if (strcmp(word, row->name) == 0)
            return row;
    return NULL;
}

bool has_generator_flags(char *const *words)
{
    if (words[0][0] != '-' && strcmp(words[0], atlas_command.name) != 0)
        return false;
    for (char *const *word = words; *word; word++) {
        const flag *row = find_flag(*word);
        if (row && (row->read == read_font || (word == words && (*word)[1] != '-')))
            return true;
    }
    return false;
}

static bool read_flags(generator *self, char *const *words)
{
    while (*words) {
        const flag *row = find_flag(*words);
        if (!row)
            return REFUSE("'%s' is not among the flags of msdf-atlas-gen that work here; see "
                          "'nearfield -help'",
                          *words);
        words++;
        option named = {.name = row->name, .value = row->value};
        for (int values = row->value && strchr(row->value, ' ') ? 2 : 1; values > 0; values--) {
            if (row->value && !*words)
                return REFUSE("%s needs a value: %s %s", row->name, row->name, row->value);
            argument given = {&named, row->value ? *words++ : NULL};
            if (row->read && !row->read(self, row, given))
                return false;
        }
    }
    return true;
}

static void print_flags(void)
{
    puts("Usage: nearfield -font FONT -imageout OUT.png -json OUT.json [FLAGS]\n\n"
         "These flags of msdf-atlas-gen work as they do there:");
    for (const flag *row = flags; row->name; row++) {
        if (!row->read && row[-1].read)
            puts("\nThese are accepted, and change nothing:");
        printf("  %s%s%s\n", row->name, row->value ? " " : "", row->value ? row->value : "");
    }
    puts("\nFor Nearfield's own commands, see 'nearfield --help'.");
}

static bool settle_options(generator *self)
{
    nf_atlas_options *options = &self->plan.options;
    const nf_atlas_files *files = &self->plan.files;
    const char *dot = files->image ? strrchr(files->image, '.') : NULL;
    if (!self->current->source.path || !(files->image || files->json || files->csv))
        return REFUSE("give a -font, and one or more of -imageout, -json and -csv");
    if (self->format && dot && nf_spelling_distance(dot + 1, self->format) != 0)
        return REFUSE("%s: -format %s needs a name that ends in .%s", files->image, self->format,
                      self->format);
    options->grows = self->size == 0;
    if (options->grid.is_uniform && !self->has_shape)
        options->shape = NF_PAGE_TIGHT;
    if (self->size > 0 || self->least_size > 0 || self->has_dimensions || options->grid.cell[0] > 0)
        options->size = self->size > 0 ? self->size : self->least_size > 1 ? self->least_size : 1;
    if (options->grows && self->em_padding[0] + self->em_padding[1] > 0)
        return REFUSE("padding in ems needs a fixed -size here; add one, or use -pxpadding");
    options->padding = self->padding[0] + self->em_padding[0] * options->size;
    double outer = 2 * (self->padding[1] + self->em_padding[1] * options->size);
    options->spacing = outer <= NF_MAX_PAGE_SIDE ? (int)(outer + 0.999) : -1;
    options->no_kerning = options->no_kerning || !files->json;
    return true;
}

/// What an input lacks, it takes from the next.
static void inherit(input *each, const input *next)
{
    each->source.path = each->source.path ? each->source.path : next->source.path;
    each->scale = each->scale > 0 ? each->scale : next->scale;
    if (!each->has_set)
        *each = (input){each->source,      next->set,      each->name, next->has_set,
                        next->set_is_file, next->by_glyph, each->scale};
}

static exit_status read_characters(const input *each, nf_charset **set)
{
    nf_error error;
    if (!each->set)
        return STATUS_DONE;
    if (!(*set = nf_charset_create(NULL, &error)))
        return complain_of(&error);
    if (!each->set_is_file)
        return nf_charset_add_items(*set, each->set, &error)
                   ? STATUS_DONE
                   : complain_of_data(each->by_glyph ? "-glyphs" : "-chars", &error);
    return (each->by_glyph ? nf_charset_add_item_file : nf_charset_add_file)(*set, each->set,
                                                                             &error)
               ? STATUS_DONE
               : complain_of(&error);
}

static exit_status make(generator *self)
{
    nf_atlas_variant variants[MAX_VARIANTS];
    nf_charset *sets[MAX_VARIANTS] = {0};
    const char *files[2 * MAX_VARIANTS];
    size_t count = (size_t)(self->current - self->inputs) + 1, file_count = 0;
    exit_status status = STATUS_DONE;
    for (size_t i = count; i-- > 0 && status == STATUS_DONE;) {
        input *each = &self->inputs[i];
        if (each != self->current)
            inherit(each, each + 1);
        status = read_characters(each, &sets[i]);
        variants[i] = (nf_atlas_variant){.sources = &each->source,
                                         .source_count = 1,
                                         .characters = sets[i],
                                         .by_glyph = each->by_glyph,
                                         .name = each->name,
                                         .scale = each->scale};
        files[file_count++] = each->source.path;
        if (each->set_is_file)
            files[file_count++] = each->set;
    }
    atlas_plan plan = {variants, count, self->plan.options, self->plan.files};
    plan.files.kept = (nf_names){files, file_count};
    if (status == STATUS_DONE)
        status = make_atlas(&(job){.asked = &self->general}, plan);
    for (size_t i = 0; i < count; i++)
        nf_charset_free(sets[i]);
    return status;
}

exit_status run_as_generator(char *const *words)
{
    generator self = {.current = self.inputs, .plan.options = nf_atlas_defaults(NF_ATLAS_PLAIN)};
    nf_atlas_options *options = &self.plan.options;
    options->range = 2;
    options->one_page = true;
    options->grid.fixed_origin[1] = true;
    options->shape = NF_PAGE_SQUARE_4;
    options->page_size[0] = options->page_size[1] = NF_MAX_PAGE_SIDE;
    if (!read_flags(&self, words + (strcmp(words[0], atlas_command.name) == 0)))
        return STATUS_USAGE;
    if (self.general.help) {
        print_flags();
        return STATUS_DONE;
    }
    return settle_options(&self) ? make(&self) : STATUS_USAGE;
}
