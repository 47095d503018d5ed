// What comes before each of the other shaders. The constants that are not declared here come from the Rust source.

// Some rows of a film.
struct Grid {
    width: u32,
    top: u32,
    rows: u32,
    has_faces: u32,
}

// A mark in one bin, as in lists.rs.
struct BinEntry {
    place: u32,
    record: u32,
}

// A range of some list, for one bin. It has a workgroup for each tile.
struct BinJob {
    bin: u32,
    first: u32,
    end: u32,
}

// A dot or a square. Until it is `normalised`, a disc's or a star's colour is all its light.
struct Round {
    at: vec2f,
    reach: f32,
    nearness: f32,
    color: vec4f,
    // A square's half side; a disc's middle and half rim; or a star's core and disc.
    shape: vec2f,
    profile: u32,
}

// A thread works on four rows at a time.
const FOUR = vec4f(0.0, 1.0, 2.0, 3.0);
const PI = radians(180.0);

fn corner_of(job: BinJob, grid: Grid) -> vec2u {
    let across = (grid.width + BIN - 1u) / BIN;
    return vec2u(job.bin % across * BIN, job.bin / across * ROWS);
}

fn kind_of(entry: BinEntry) -> u32 {
    return entry.record >> KIND_SHIFT;
}

// The first word of its record.
fn record_of(entry: BinEntry) -> u32 {
    return entry.record % (1u << KIND_SHIFT);
}

// Whether a mark may light any of a bin's pixels from one corner to another.
fn touches(entry: BinEntry, first: vec2u, last: vec2u) -> bool {
    let bounds = (vec4u(entry.place) >> BOX_SHIFTS) % vec2u(BIN, ROWS).xyxy;
    return all(bounds.xy <= last) && all(bounds.zw >= first);
}

fn ease(value: f32) -> f32 {
    return smoothstep(0.0, 1.0, value);
}

// These two follow render/kernel.rs.
fn edge(distance: vec4f) -> vec4f {
    let inside = clamp(distance, vec4f(-1.0), vec4f(1.0));
    return inside * (1.0 - 0.5 * abs(inside));
}

fn bar(distance: vec4f, half: vec4f) -> vec4f {
    let drawn = max(half, vec4f(THINNEST));
    return (edge(distance + drawn) - edge(distance - drawn)) * min(half / THINNEST, vec4f(1.0));
}

// The rest follows render/dot.rs and render/spot.rs.
fn sharp_round(at: vec2f, radius: f32, nearness: f32, color: vec4f, is_square: bool) -> Round {
    let half = radius * select(SQUARED, 1.0, is_square);
    if is_square || half <= 1.0 {
        return Round(at, max(half, THINNEST) + 1.0, nearness, color, vec2f(half, 0.0), SQUARE);
    }
    return Round(at, radius + RIM, nearness, color * (PI * radius * radius), vec2f(radius, 2.0 * RIM) * radius, DISC);
}

// The height and the slope at a star's edge, how far that is outside its disc, and its area over π.
fn star_edge(round: Round) -> vec4f {
    let edge = round.reach * round.reach;
    let k = 4.0 * round.shape.x * round.shape.y;
    let outside = max(edge - round.shape.y, 0.0);
    let q = outside + round.shape.x;
    let root = sqrt(q * q + k);
    let height = k / (root * (root + q));
    let slope = k / (root * root * root);
    let area = 2.0 * round.shape.y - k / (root + q) - height * edge - slope * outside * (edge - outside / 2.0);
    return vec4f(height, slope, outside, area);
}

// The weights of four pixels, from their offsets.
fn profile(round: Round, x: f32, y: vec4f) -> vec4f {
    if round.profile == SQUARE {
        return bar(vec4f(x), vec4f(round.shape.x)) * bar(y, vec4f(round.shape.x));
    }
    let squared = x * x + y * y;
    if round.profile == DISC {
        let inside = saturate(0.5 + (round.shape.x - squared) * (0.5 / round.shape.y));
        return inside * inside * (3.0 - 2.0 * inside);
    }
    let edge = star_edge(round);
    let within = max(round.reach * round.reach - squared, vec4f());
    let k = vec4f(4.0 * round.shape.x * round.shape.y);
    let q = squared + round.shape.x - round.shape.y;
    let root = sqrt(q * q + k);
    let sum = root + abs(q);
    let factor = select(sum * sum, k, q > vec4f()) / (root * sum);
    return max(factor - edge.x - min(within, vec4f(edge.z)) * edge.y, vec4f());
}

fn normalised(mark: Round) -> Round {
    var round = mark;
    if round.profile == SQUARE {
        return round;
    }
    var area = PI * select(star_edge(round).w, round.shape.x, round.profile == DISC);
    if round.reach <= SMALL + RIM {
        let first = ceil(round.at - round.reach - 0.5) + 0.5 - round.at;
        var sum = vec4f();
        for (var x = first.x; x < round.reach; x += 1.0) {
            sum += profile(round, x, first.y + FOUR) + profile(round, x, first.y + FOUR + 4.0);
        }
        area = sum.x + sum.y + sum.z + sum.w;
    }
    round.color /= area;
    return round;
}

// The first of three pixels, and their weights in a quadratic B-spline, as in render/plane.rs.
fn tap(pixel: u32, factor: f32, offset: f32, length: u32) -> vec4f {
    let place = clamp((f32(pixel) + 0.5) * factor + offset, 1.0, f32(length) - 1.001);
    let after = fract(place);
    let before = 1.0 - after;
    return vec4f(before * before / 2.0, 0.5 + before * after, after * after / 2.0, floor(place) - 1.0);
}
