#include "glyphs.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_THREADS = 64 };

typedef struct worker {
    pthread_t thread;
    const glyph_job *job;
    atomic_size_t *next;
    void (*judge)(FT_Face face, const judged_tile *tile, tile_verdict *verdict);
    FT_Face face, oracle;
    void *baker;
    tile_verdict total;
} worker;

static void add_verdict(tile_verdict *total, const tile_verdict *more)
{
    total->ink += more->ink;
    total->wrong += more->wrong;
    total->specks += more->specks;
    total->near_specks += more->near_specks;
    total->deepest = fmax(total->deepest, more->deepest);
    total->distance_error = fmax(total->distance_error, more->distance_error);
}

static void *work(void *data)
{
    worker *self = data;
    judged_tile tile = {
        .em = self->job->size, .range = GLYPH_RANGE, .texels = bench_allocate(MOST_TILE_BYTES)};
    for (size_t i; (i = atomic_fetch_add(self->next, 1)) < self->job->count;) {
        tile.glyph = self->job->glyphs[i];
        glyph_baker_bake(self->baker, i, &tile);
        if (!self->judge || tile.size[0] == 0)
            continue;
        tile_verdict verdict = {0};
        self->judge(self->oracle, &tile, &verdict);
        add_verdict(&self->total, &verdict);
        if (strstr(self->job->method, "sdf") &&
            (verdict.near_specks > 0 || verdict.distance_error > 0.05))
            fprintf(stderr,
                    "glyph %u: %zu specks, %zu of them far; deepest %.2f, distance error %.3f\n",
                    tile.glyph, verdict.near_specks, verdict.specks, verdict.deepest,
                    verdict.distance_error);
    }
    free(tile.texels);
    return NULL;
}

static FT_Face open_face(const glyph_job *job)
{
    FT_Face face = oracle_open(job->font, job->weight);
    if (!face)
        bench_fail("cannot open the font");
    return face;
}

static glyph_job take_job(bench_job *arguments)
{
    glyph_job job = {.method = bench_take_text(arguments)};
    job.font = bench_take_text(arguments);
    job.weight = bench_take_number(arguments);
    job.size = bench_take_number(arguments);
    size_t first = (size_t)bench_take_number(arguments);
    size_t last = (size_t)bench_take_number(arguments);
    size_t step = (size_t)bench_take_number(arguments);
    FT_Face face = open_face(&job);
    size_t end = last > 0 ? last + 1 : (size_t)face->num_glyphs;
    job.glyphs = bench_allocate(end * sizeof *job.glyphs);
    for (size_t i = first; i < end; i += step) {
        job.glyphs[job.count] = last > 0 ? FT_Get_Char_Index(face, i) : (unsigned)i;
        job.count += last == 0 || job.glyphs[job.count] != 0;
    }
    oracle_close(face);
    return job;
}

int main(int argc, char **argv)
{
    (void)argc;
    bench_job arguments = {.arguments = argv + 1};
    int threads = (int)fmin(bench_take_number(&arguments), MOST_THREADS);
    const char *task = bench_take_text(&arguments);
    bool is_timed = strcmp(task, "time") == 0;
    static glyph_job job;
    static atomic_size_t next;
    static worker workers[MOST_THREADS];
    job = take_job(&arguments);
    for (int i = 0; i < threads; i++) {
        workers[i] = (worker){.job = &job, .next = &next, .face = open_face(&job)};
        workers[i].baker = glyph_baker_open(&job, workers[i].face);
        if (!is_timed) {
            workers[i].oracle = open_face(&job);
            workers[i].judge =
                strcmp(task, "picture") ? oracle_judge_distance : oracle_judge_picture;
        }
    }
    double start = bench_seconds();
    clock_t ticks = clock();
    for (int i = 1; i < threads; i++)
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            bench_fail("cannot start a thread");
    work(&workers[0]);
    tile_verdict *all = &workers[0].total;
    for (int i = 1; i < threads; i++) {
        pthread_join(workers[i].thread, NULL);
        add_verdict(all, &workers[i].total);
    }
    if (is_timed)
        printf("%zu %.6f %.6f\n", job.count, bench_seconds() - start,
               (double)(clock() - ticks) / CLOCKS_PER_SEC);
    else
        printf("%zu %zu %zu %zu %zu %.4f %.4f\n", job.count, all->ink, all->wrong, all->specks,
               all->near_specks, all->deepest, all->distance_error);
    return 0;
}
