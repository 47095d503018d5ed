// Draws dots and lines. A workgroup has one tile of a job's bin. It finds the job's marks that touch the tile, and each
// thread draws in order those that touch its own pixels, so a frame is repeatable.

struct End {
    at: vec2f,
    radius: f32,
    nearness: f32,
    color: vec4f,
}

struct Cut {
    normal: vec2f,
    inset: f32,
    overhang: f32,
    arms: array<vec2f, 2>,
}

struct Kernel {
    bar: f32,
    disc: f32,
    sweep: f32,
    shear: f32,
    rounding: f32,
    ramp: f32,
}

struct Stroke {
    ends: array<End, 2>,
    cuts: array<Cut, 2>,
}

struct Smear {
    ends: array<End, 2>,
    kernels: array<Kernel, 2>,
}

// A thread's four pixels, and the faces in them.
struct Pixels {
    x: f32,
    y: vec4f,
    occluders: vec4f,
    covers: vec4f,
}

struct Pass {
    grid: Grid,
    // The first so many jobs are parts of crowded bins, whose light does not go straight to the film.
    parts: u32,
}

@group(0) @binding(0) var<uniform> settings: Pass;
@group(0) @binding(1) var<storage> jobs: array<BinJob>;
@group(0) @binding(2) var<storage, read_write> film: array<vec4f>;
@group(0) @binding(3) var<storage> occluders: array<vec2f>;
@group(0) @binding(4) var<storage> entries: array<BinEntry>;
@group(0) @binding(5) var<storage> records: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> parts: array<vec4f>;

const THREADS = TILE * ROWS / 4u;

var<workgroup> hits: atomic<u32>;
var<workgroup> found: array<BinEntry, THREADS>;
var<workgroup> found_rounds: array<Round, THREADS>;

// These five read what records.rs wrote.
fn read_end(word: u32) -> End {
    return End(records[word].xy, records[word].z, records[word].w, records[word + 1u]);
}

fn read_cut(word: u32) -> Cut {
    return Cut(records[word].xy, records[word].z, records[word].w, array(records[word + 1u].xy, records[word + 1u].zw));
}

fn read_round(word: u32, kind: u32) -> Round {
    let dot = read_end(word);
    if kind == SPOTS {
        return Round(dot.at, dot.radius, dot.nearness, dot.color, records[word + 2u].xy, u32(records[word + 2u].z));
    }
    return sharp_round(dot.at, dot.radius, dot.nearness, dot.color, kind == SQUARES);
}

fn read_stroke(word: u32) -> Stroke {
    return Stroke(array(read_end(word), read_end(word + 2u)), array(read_cut(word + 4u), read_cut(word + 6u)));
}

fn read_smear(word: u32) -> Smear {
    let a = records[word + 4u];
    let b = records[word + 5u];
    let c = records[word + 6u];
    let kernels = array(Kernel(a.x, a.y, a.z, a.w, b.x, b.y), Kernel(b.z, b.w, c.x, c.y, c.z, c.w));
    return Smear(array(read_end(word), read_end(word + 2u)), kernels);
}

// Each row's light is a column of the result.
fn lit(pixels: Pixels, weights: vec4f, nearness: vec4f, color: vec4f) -> mat4x4f {
    let seen = weights * select(vec4f(1.0), 1.0 - pixels.covers, nearness < pixels.occluders);
    return mat4x4f(color * seen.x, color * seen.y, color * seen.z, color * seen.w);
}

fn lit_between(pixels: Pixels, weights: vec4f, share: vec4f, ends: array<End, 2>) -> mat4x4f {
    let nearness = ends[0].nearness + share * (ends[1].nearness - ends[0].nearness);
    return lit(pixels, weights * (1.0 - share), nearness, ends[0].color) + lit(pixels, weights * share, nearness, ends[1].color);
}

// These two follow render/stroke.rs.
fn left_over(pixels: Pixels, end: End, cut: Cut) -> vec4f {
    let x = pixels.x - end.at.x;
    let y = pixels.y - end.at.y;
    var nearest = vec4f(1e12);
    for (var side = 0; side < 2; side++) {
        let arm = select(cut.arms[0], cut.arms[1], side == 1);
        if dot(arm, arm) > 1e-12 {
            let share = saturate((x * arm.x + y * arm.y) / dot(arm, arm));
            nearest = min(nearest, (x - share * arm.x) * (x - share * arm.x) + (y - share * arm.y) * (y - share * arm.y));
        }
    }
    let distance = sqrt(nearest);
    return 1.0 - edge(distance + end.radius) + edge(distance - end.radius);
}

fn stroke(pixels: Pixels, mark: Stroke) -> mat4x4f {
    let ends = mark.ends;
    let cuts = mark.cuts;
    let chord = ends[1].at - ends[0].at;
    let way = normalize(chord);
    let x = pixels.x - ends[0].at.x;
    let y = pixels.y - ends[0].at.y;
    let along = x * way.x + y * way.y;
    let across = x * way.y - y * way.x;
    let beyond = along - clamp(along, vec4f(-cuts[0].overhang), vec4f(length(chord) + cuts[1].overhang));
    let share = saturate(along / length(chord));
    var weights = bar(sqrt(beyond * beyond + across * across), ends[0].radius + share * (ends[1].radius - ends[0].radius));
    let first = edge(x * cuts[0].normal.x + y * cuts[0].normal.y - cuts[0].inset);
    let last = edge((x - chord.x) * cuts[1].normal.x + (y - chord.y) * cuts[1].normal.y - cuts[1].inset);
    weights *= max(first + last, vec4f()) * left_over(pixels, ends[0], cuts[0]) * left_over(pixels, ends[1], cuts[1]);
    return lit_between(pixels, weights, share, ends);
}

// These three follow render/smear.rs.
fn ramp(kernel: Kernel, along: vec4f, across: vec4f) -> vec4f {
    let beside = max(abs(across) - kernel.sweep, vec4f());
    let share = min(beside * beside, vec4f(kernel.rounding)) / (kernel.ramp * kernel.ramp);
    let steepness = ((2.0 * share * share * share + 0.55) * share + 1.0) / kernel.ramp;
    return clamp((along - across * kernel.shear) * steepness, vec4f(-1.0), vec4f(1.0));
}

fn edge_through_a_disc(distance: vec4f) -> vec4f {
    let inside = clamp(distance, vec4f(-1.0), vec4f(1.0));
    let square = inside * inside;
    let eighth = square * square * square * square;
    return inside * (1.0 - square * (0.55 / 3.0 + eighth * 0.45 / 11.0)) / (1.0 - 0.55 / 3.0 - 0.45 / 11.0);
}

fn smear(pixels: Pixels, mark: Smear) -> mat4x4f {
    let ends = mark.ends;
    let first = mark.kernels[0];
    let last = mark.kernels[1];
    let span = distance(ends[0].at, ends[1].at);
    let way = (ends[1].at - ends[0].at) / span;
    let x = pixels.x - ends[0].at.x;
    let y = pixels.y - ends[0].at.y;
    let along = x * way.x + y * way.y;
    let across = y * way.x - x * way.y;
    let share = saturate((along - across * (first.shear + last.shear) / 2.0) / span);
    let half = first.bar + share * (last.bar - first.bar);
    let disc = first.disc + share * (last.disc - first.disc);
    let crosswise = (edge_through_a_disc((across + half) / disc) - edge_through_a_disc((across - half) / disc)) / half;
    let lengthwise = ramp(first, along, across) - ramp(last, along - span, across);
    let radius = ends[0].radius + share * (ends[1].radius - ends[0].radius);
    return lit_between(pixels, max(crosswise, vec4f()) * max(lengthwise, vec4f()) * radius / 4.0, share, ends);
}

@compute @workgroup_size(TILE, ROWS / 4u)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let grid = settings.grid;
    let job = jobs[group.y];
    let tile = vec2u(group.x * TILE, 0u);
    let in_bin = tile + vec2u(local.x, 4u * local.y);
    let pixel = corner_of(job, grid) + in_bin;
    let rows = select(0u, min(4u, grid.rows - min(pixel.y, grid.rows)), pixel.x < grid.width);
    let first = pixel.y * grid.width + pixel.x;
    var pixels = Pixels(f32(pixel.x) + 0.5, f32(grid.top + pixel.y) + 0.5 + FOUR, vec4f(), vec4f());
    for (var row = 0u; row < rows * grid.has_faces; row++) {
        pixels.occluders[row] = occluders[first + row * grid.width].x;
        pixels.covers[row] = occluders[first + row * grid.width].y;
    }

    var light = mat4x4f();
    var is_lit = false;
    for (var next = job.first; next < job.end; next += THREADS) {
        if next + thread < job.end {
            let entry = entries[next + thread];
            if touches(entry, tile, tile + vec2u(TILE, ROWS) - 1u) {
                found[thread] = entry;
                if kind_of(entry) < STROKES {
                    found_rounds[thread] = normalised(read_round(record_of(entry), kind_of(entry)));
                }
                atomicOr(&hits, 1u << thread);
            }
        }
        workgroupBarrier();
        var own = 0u;
        for (var rest = atomicLoad(&hits); rest != 0u; rest &= rest - 1u) {
            let number = firstTrailingBit(rest);
            own |= u32(touches(found[number], in_bin, in_bin + vec2u(0u, 3u))) << number;
        }
        is_lit |= own != 0u;
        for (; own != 0u; own &= own - 1u) {
            let entry = found[firstTrailingBit(own)];
            if kind_of(entry) < STROKES {
                let round = found_rounds[firstTrailingBit(own)];
                light += lit(pixels, profile(round, pixels.x - round.at.x, pixels.y - round.at.y), vec4f(round.nearness), round.color);
            } else if kind_of(entry) == STROKES {
                light += stroke(pixels, read_stroke(record_of(entry)));
            } else {
                light += smear(pixels, read_smear(record_of(entry)));
            }
        }
        workgroupBarrier();
        // A thread clears its own bit, so it may set it again without waiting.
        atomicAnd(&hits, ~(1u << thread));
    }
    for (var row = 0u; row < rows; row++) {
        if group.y < settings.parts {
            parts[(group.y * ROWS + in_bin.y + row) * BIN + in_bin.x] = light[row];
        } else if is_lit {
            film[first + row * grid.width] += light[row];
        }
    }
}
