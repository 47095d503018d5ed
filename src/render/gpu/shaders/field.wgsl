// Scrolls, projects and draws the dots of a large field. `place` and `shade` follow camera/.

// Threads that draw one dot together: four pixels of four channels, which lie side by side in memory.
const TEAM = 16u;
// A dot of more than this reach is drawn by all the teams.
const LARGE = 5.7;
// The specks that a team sends off before it waits for an answer.
const AT_ONCE = 3u;
// The steps in a unit of light.
const STEPS = 4294967296.0 / WORD;

struct Layer {
    tint: vec4f,
    centre: vec2f,
    unit: f32,
    fov: f32,
    // The film's width, its first row and its last.
    width: i32,
    top: i32,
    bottom: i32,
    projection: u32,
    near: f32,
    log_base: f32,
    twinkle_phase: f32,
    radius: f32,
    variety: f32,
    twinkle: f32,
    largest: f32,
    shrinks: u32,
    is_square: u32,
    color_by: u32,
    salt: u32,
    total: u32,
    // The index of this chunk's first point, how many it has, and which of its columns there are.
    first: u32,
    count: u32,
    columns: u32,
    softness: f32,
}

struct Placement {
    stretch: vec4f,
    shift: vec4f,
    wrap: vec4f,
    // The rows that give x, y, z, and how far down the field a point is.
    rows: mat4x4f,
    // The three slopes, and 1 if it has ends.
    fade: vec4f,
    // What takes a wrapped x and y to their place in tiles, and 1 if tiles differ.
    tile: vec2f,
    is_varied: f32,
    // Negative, unless each point runs on a clock of its own.
    age: f32,
}

// A dot that fits in one cell. A pixel's weight is its column's times its row's.
struct Speck {
    color: vec4f,
    columns: vec4f,
    rows: vec4f,
    first: u32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var<storage, read_write> sums: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> carries: array<atomic<u32>>;
@group(0) @binding(3) var<storage> placements: array<Placement>;
@group(0) @binding(4) var<storage> points: array<f32>;
@group(0) @binding(5) var<storage> palette: array<vec4f>;

var<workgroup> kept: array<u32, GROUP>;
var<workgroup> dots: array<Round, GROUP>;
var<workgroup> specks: array<Speck, GROUP>;
var<workgroup> kept_count: atomic<u32>;
var<workgroup> dot_count: atomic<u32>;
var<workgroup> speck_count: atomic<u32>;
var<workgroup> large_count: atomic<u32>;

fn has(column: u32) -> bool {
    return ((layer.columns >> column) & 1u) == 1u;
}

fn value(column: u32, point: u32, absent: f32) -> f32 {
    if !has(column) {
        return absent;
    }
    return points[countOneBits(layer.columns & ((1u << column) - 1u)) * layer.count + point];
}

fn hash(seed: u32) -> u32 {
    var bits = (seed ^ (seed >> 16u)) * MIXERS[0];
    bits = (bits ^ (bits >> 15u)) * MIXERS[1];
    return bits ^ (bits >> 16u);
}

fn share(bits: u32, lowest: u32, count: u32) -> f32 {
    return f32(extractBits(bits, lowest, count)) / f32(1u << count);
}

// A point's x and y, counted in tiles. It is 0 if the tiles are all alike.
fn in_tiles(placement: Placement, point: u32) -> vec2f {
    let moved = fma(vec2f(points[point], points[layer.count + point]), placement.stretch.xy, placement.shift.xy);
    return (fract(moved) + placement.tile) * placement.is_varied;
}

// A point's x and y in pixels, its z, and how deep it is. `radius` is that of an ordinary point there.
fn place(placement: Placement, point: u32, radius: ptr<function, f32>) -> vec4f {
    let position = vec4f(points[point], points[layer.count + point], points[2u * layer.count + point], 1.0);
    let tiles = in_tiles(placement, point);
    var moved = fma(position, placement.stretch, placement.shift);
    moved.z += dot(tiles - clamp(tiles, vec2f(-0.5), vec2f(0.5)), SHEAR);
    let view = (moved - floor(moved) * placement.wrap) * placement.rows;
    var scale = layer.unit;
    if layer.projection == PERSPECTIVE {
        scale *= layer.fov / (layer.fov + max(view.z, layer.near));
    } else {
        scale *= min(exp2(max(view.z * layer.log_base, -100.0)), LARGEST_SCALE);
    }
    *radius = layer.radius * select(layer.unit, scale, layer.shrinks == 1u);
    return vec4f(layer.centre + view.xy * vec2f(scale, -scale), view.zw);
}

fn shade(placement: Placement, point: u32) -> Round {
    var radius: f32;
    let seen = place(placement, point, &radius);
    let tile = bitcast<vec2u>(vec2i(round(in_tiles(placement, point)))) * MIXERS;
    let bits = hash(layer.first + point + layer.salt + tile.x + tile.y);
    var gain = value(4u, point, 1.0);
    var tone = seen.w;
    if placement.fade.w == 1.0 {
        let slopes = placement.fade;
        gain *= ease(seen.w * slopes.x) * ease((1.0 - seen.w) * slopes.y) * ease((seen.z + layer.fov) * slopes.z);
        tone = 2.0 * seen.w / (seen.w + 1.0);
    }
    if placement.age >= 0.0 {
        let age = placement.age - share(hash(bits), 16u, 16u);
        gain *= ease(min(age, 1.0 - age) / RESTART);
    }
    let rarity = inverseSqrt(sqrt(share(bits, 16u, 16u) + RAREST));
    radius *= mix(1.0, sqrt(rarity) * DWARF, layer.variety) * value(3u, point, 1.0);
    gain *= mix(1.0, rarity * rarity * rarity * DIMMEST, layer.variety);
    let turn = fract((2.0 + 2.0 * share(bits, 15u, 1u)) * layer.twinkle_phase + share(bits, 8u, 7u));
    gain *= mix(1.0, 2.0 * ease(2.0 * abs(turn - 0.5)), layer.twinkle);

    switch layer.color_by {
        case RANDOM: { tone = share(bits, 0u, 8u); }
        case ALONG: { tone = value(5u, point, f32(layer.first + point) / f32(layer.total)); }
        case PART: { tone = 1.0; }
        default: {}
    }
    return normalised(round_of(seen.xy, radius, palette[u32(clamp(tone * 256.0, 0.0, 255.0))] * layer.tint * gain));
}

// It follows render/spot.rs.
fn round_of(at: vec2f, radius: f32, color: vec4f) -> Round {
    let sharp = sharp_round(at, radius, 0.0, color, layer.is_square == 1u);
    if sharp.profile == SQUARE || layer.softness == 0.0 {
        return sharp;
    }
    let widths = vec2f(layer.softness * CORE, 1.0 - layer.softness) * radius;
    let core = widths.x * widths.x / (1.0 + radius / (SWELL * layer.unit)) + FINEST + layer.softness;
    let disc = max(widths.y * widths.y, 0.01 * core);
    return Round(at, sqrt(disc) + 1.0 + 2.0 * layer.softness * radius, 0.0, sharp.color, vec2f(core, disc), STAR);
}

// Its pixels beyond the film get no weight.
fn speck_of(dot: Round) -> Speck {
    let corner = floor(dot.at - dot.reach + 0.5);
    let x = corner.x + FOUR;
    let y = corner.y + FOUR;
    let columns = bar(x + 0.5 - dot.at.x, dot.shape.xxxx) * vec4f((x >= vec4f()) & (x < vec4f(f32(layer.width))));
    let rows = bar(y + 0.5 - dot.at.y, dot.shape.xxxx) * vec4f((y >= vec4f(f32(layer.top))) & (y < vec4f(f32(layer.bottom))));
    return Speck(dot.color, columns, rows, pixel_at(vec2i(corner)));
}

fn pixel_at(place: vec2i) -> u32 {
    return bitcast<u32>((place.y - layer.top) * layer.width + place.x);
}

// The places of a channel in four rows.
fn words_at(pixel: u32, channel: u32) -> vec4u {
    return 4u * (pixel + vec4u(FOUR) * u32(layer.width)) + channel;
}

// An index would put the vector in memory.
fn one_of(values: vec4f, number: u32) -> f32 {
    let pair = select(values.xy, values.zw, number > 1u);
    return select(pair.x, pair.y, number % 2u == 1u);
}

// Returns the sum as it was. Whole numbers add up to the same in any order, so a frame is repeatable.
fn add(index: u32, steps: u32) -> u32 {
    var before = 0u;
    if steps > 0u {
        before = atomicAdd(&sums[index], steps);
    }
    return before;
}

// All four are sent before any answer is waited for.
fn add_four(at: vec4u, steps: vec4u) -> vec4u {
    return vec4u(add(at.x, steps.x), add(at.y, steps.y), add(at.z, steps.z), add(at.w, steps.w));
}

fn carry(at: vec4u, words: vec4u) {
    if any(words > vec4u()) {
        for (var row = 0; row < 4; row++) {
            if words[row] > 0u {
                atomicAdd(&carries[at[row]], words[row]);
            }
        }
    }
}

// Draws a few of so many, from some first. A thread has one channel of one column.
fn draw_specks(first: u32, count: u32, lane: u32) {
    var at: array<vec4u, AT_ONCE>;
    var steps: array<vec4u, AT_ONCE>;
    var before: array<vec4u, AT_ONCE>;
    for (var next = 0u; next < AT_ONCE; next++) {
        let speck = specks[min(first + next, count - 1u)];
        let gain = one_of(speck.columns, lane / 4u) * one_of(speck.color, lane % 4u) * f32(first + next < count);
        at[next] = words_at(speck.first + lane / 4u, lane % 4u);
        steps[next] = vec4u(max(speck.rows * (gain * STEPS), vec4f()) + 0.5);
        before[next] = add_four(at[next], steps[next]);
    }
    for (var next = 0u; next < AT_ONCE; next++) {
        carry(at[next], vec4u(before[next] > ~steps[next]));
    }
}

// Draws one of every so many strips of a dot, each of four rows. A thread has one channel of every fourth column.
fn draw(dot: Round, lane: u32, first_strip: u32, strips: u32) {
    let low = vec2i(max(dot.at - dot.reach + 0.5, vec2f(0.0, f32(layer.top))));
    let end = vec2i(min(dot.at + dot.reach + 0.5, vec2f(f32(layer.width), f32(layer.bottom))));
    let channel = one_of(dot.color, lane % 4u);
    for (var y = low.y + 4 * i32(first_strip); y < end.y; y += 4 * i32(strips)) {
        for (var x = low.x + i32(lane / 4u); x < end.x; x += 4) {
            let offset = vec2f(vec2i(x, y)) + 0.5 - dot.at;
            let light = select(vec4f(), channel * profile(dot, offset.x, offset.y + FOUR), FOUR < vec4f(f32(end.y - y)));
            let at = words_at(pixel_at(vec2i(x, y)), lane % 4u);
            let words = max(light, vec4f()) / WORD;
            let steps = vec4u(fract(words) * (STEPS * WORD) + 0.5);
            carry(at, vec4u(words) + vec4u(add_four(at, steps) > ~steps));
        }
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let placement = placements[group.y];
    let point = group.x * GROUP + thread;
    if point < layer.count {
        var radius: f32;
        let seen = place(placement, point, &radius);
        let outside = max(seen.xy - vec2f(vec2i(layer.width, layer.bottom)), vec2f(0.0, f32(layer.top)) - seen.xy);
        let in_field = placement.fade.w == 0.0 || (seen.w > 0.0 && seen.w < 1.0);
        if max(outside.x, outside.y) < radius * layer.largest + FRINGE && seen.z > layer.near && in_field {
            kept[atomicAdd(&kept_count, 1u)] = point;
        }
    }
    workgroupBarrier();

    if thread < atomicLoad(&kept_count) {
        let dot = shade(placement, kept[thread]);
        if dot.profile == SQUARE && dot.shape.x <= 1.0 && all(dot.color < vec4f(WORD / 2.0)) {
            specks[atomicAdd(&speck_count, 1u)] = speck_of(dot);
        } else {
            dots[atomicAdd(&dot_count, 1u)] = dot;
        }
    }
    workgroupBarrier();

    let count = atomicLoad(&speck_count);
    for (var first = thread / TEAM * AT_ONCE; first < count; first += GROUP / TEAM * AT_ONCE) {
        draw_specks(first, count, thread % TEAM);
    }
    // The list of points has been used, and now lists the large dots.
    for (var index = thread / TEAM; index < atomicLoad(&dot_count); index += GROUP / TEAM) {
        if dots[index].reach <= LARGE {
            draw(dots[index], thread % TEAM, 0u, 1u);
        } else if thread % TEAM == 0u {
            kept[atomicAdd(&large_count, 1u)] = index;
        }
    }
    workgroupBarrier();

    for (var index = 0u; index < atomicLoad(&large_count); index++) {
        draw(dots[kept[index]], thread % TEAM, thread / TEAM, GROUP / TEAM);
    }
}
