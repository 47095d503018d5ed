// Draws opaque faces on an empty film, with sixteen samples in each pixel. It follows render/sharp_face.rs and
// render/blurred_face.rs, and goes through a job's list as marks.wgsl does.

struct Face {
    corners: array<vec2f, 3>,
    nearness: vec3f,
}

// What a sharp face is sampled by: three edges and its nearness. Each has a place and the slopes from there. That is
// where an edge is 0, and where the nearness is least.
struct Planes {
    planes: array<vec4f, 4>,
    farthest: f32,
}

struct BlurredFace {
    face: Face,
    motion: array<vec2f, 3>,
    // Its slice of the shutter's time, and how many there are.
    slice: vec2f,
    blur: vec3f,
}

struct Pass {
    grid: Grid,
    // Without their colour, faces only hide what is behind them.
    keeps_color: u32,
}

// Four samples' x and y.
alias Places = mat2x4f;

@group(0) @binding(0) var<uniform> settings: Pass;
@group(0) @binding(1) var<storage> jobs: array<BinJob>;
@group(0) @binding(2) var<storage, read_write> film: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> occluders: array<vec2f>;
@group(0) @binding(4) var<storage> entries: array<BinEntry>;
@group(0) @binding(5) var<storage> records: array<vec4f>;
// In fours. For each pixel of a cell: its samples' x and y on the lens, their times, and their x and y in the pixel.
@group(0) @binding(6) var<storage> patterns: array<array<array<vec4f, 4>, 5>, 16>;

const THREADS = TILE * ROWS;
const NOTHING = -3e38;
const NONE = 0xffffffffu;

var<workgroup> hits: array<atomic<u32>, THREADS / 32u>;
var<workgroup> found: array<BinEntry, THREADS>;
var<workgroup> found_planes: array<Planes, THREADS>;

// These two read what records.rs wrote. The first word is the colour.
fn read_face(word: u32) -> Face {
    return Face(array(records[word + 2u].xy, records[word + 2u].zw, records[word + 3u].xy), records[word + 1u].xyz);
}

fn read_blurred(word: u32) -> BlurredFace {
    let motion = array(records[word + 5u].xy, records[word + 5u].zw, records[word + 6u].xy);
    return BlurredFace(read_face(word), motion, records[word + 6u].zw, records[word + 4u].xyz);
}

// An edge is measured from the same end in both faces that share it, so no sample can fall between them.
fn edge_plane(start: vec2f, end: vec2f, sign: f32) -> vec4f {
    let origin = select(end, start, abs(start.y) < abs(end.y) || (abs(start.y) == abs(end.y) && start.x < end.x));
    return vec4f(origin, vec2f(start.y - end.y, end.x - start.x) * sign);
}

fn planes_of(face: Face) -> Planes {
    let a = face.corners[0];
    let b = face.corners[1];
    let c = face.corners[2];
    let area = determinant(mat2x2f(b - a, c - a));
    let near = face.nearness;
    let turned = ((c - a) * (near.x - near.y) + (b - a) * (near.z - near.x)) / area;
    let farthest = min(near.x, min(near.y, near.z));
    let nearness = vec4f(select(select(c, b, near.y == farthest), a, near.x == farthest), -turned.y, turned.x);
    let side = sign(area);
    return Planes(array(edge_plane(a, b, side), edge_plane(b, c, side), edge_plane(c, a, side), nearness), farthest);
}

fn on_plane(plane: vec4f, at: Places) -> vec4f {
    return (at[0] - plane.x) * plane.z + (at[1] - plane.y) * plane.w;
}

// This and `sample_blurred` give the nearness at each sample that is in the face.
fn sample_sharp(face: Planes, at: Places) -> vec4f {
    let inside = min(on_plane(face.planes[0], at), min(on_plane(face.planes[1], at), on_plane(face.planes[2], at)));
    return select(vec4f(NOTHING), face.farthest + on_plane(face.planes[3], at), inside >= vec4f());
}

fn side(start: Places, end: Places) -> vec4f {
    return start[0] * end[1] - start[1] * end[0];
}

fn sample_blurred(mark: BlurredFace, at: Places, lens: Places, moments: vec4f) -> vec4f {
    let time = moments * mark.slice.y - mark.slice.x;
    var seen: array<Places, 3>;
    for (var corner = 0; corner < 3; corner++) {
        let now = mark.face.corners[corner];
        seen[corner] = Places(now.x + time * mark.motion[corner].x, now.y + time * mark.motion[corner].y) + lens * mark.blur[corner] - at;
    }
    let a = side(seen[1], seen[2]);
    let b = side(seen[2], seen[0]);
    let c = side(seen[0], seen[1]);
    let is_inside = (min(a, min(b, c)) >= vec4f()) | (max(a, max(b, c)) <= vec4f());
    let near = (a * mark.face.nearness.x + b * mark.face.nearness.y + c * mark.face.nearness.z) / (a + b + c);
    return select(vec4f(NOTHING), near, is_inside & (time >= vec4f()) & (time < vec4f(1.0)) & (a + b + c != vec4f()));
}

@compute @workgroup_size(TILE, ROWS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let grid = settings.grid;
    let job = jobs[group.y];
    let tile = vec2u(group.x * TILE, 0u);
    let in_bin = tile + local.xy;
    let pixel = corner_of(job, grid) + in_bin;
    let pattern = pixel.y % 4u * 4u + pixel.x % 4u;
    var nearest = array(vec4f(NOTHING), vec4f(NOTHING), vec4f(NOTHING), vec4f(NOTHING));
    var owners = array(vec4u(NONE), vec4u(NONE), vec4u(NONE), vec4u(NONE));
    var places: array<Places, 4>;
    for (var four = 0; four < 4; four++) {
        places[four] = Places(patterns[pattern][3][four] + f32(pixel.x), patterns[pattern][4][four] + f32(grid.top + pixel.y));
    }
    for (var next = job.first; next < job.end; next += THREADS) {
        if next + thread < job.end {
            found[thread] = entries[next + thread];
            if touches(found[thread], tile, tile + vec2u(TILE, ROWS) - 1u) {
                found_planes[thread] = planes_of(read_face(record_of(found[thread])));
                atomicOr(&hits[thread / 32u], 1u << (thread % 32u));
            }
        }
        workgroupBarrier();
        for (var word = 0u; word < THREADS / 32u; word++) {
            var own = 0u;
            for (var rest = atomicLoad(&hits[word]); rest != 0u; rest &= rest - 1u) {
                own |= u32(touches(found[32u * word + firstTrailingBit(rest)], in_bin, in_bin)) << firstTrailingBit(rest);
            }
            for (; own != 0u; own &= own - 1u) {
                let number = 32u * word + firstTrailingBit(own);
                let entry = found[number];
                for (var four = 0; four < 4; four++) {
                    var near: vec4f;
                    if kind_of(entry) == SHARP {
                        near = sample_sharp(found_planes[number], places[four]);
                    } else {
                        let lens = Places(patterns[pattern][0][four], patterns[pattern][1][four]);
                        near = sample_blurred(read_blurred(record_of(entry)), places[four], lens, patterns[pattern][2][four]);
                    }
                    owners[four] = select(owners[four], vec4u(record_of(entry)), near > nearest[four]);
                    nearest[four] = max(nearest[four], near);
                }
            }
        }
        workgroupBarrier();
        atomicAnd(&hits[thread / 32u], ~(1u << (thread % 32u)));
    }

    var color = vec4f();
    var nearness = NOTHING;
    for (var sample = 0; sample < 16; sample++) {
        let owner = owners[sample / 4][sample % 4];
        nearness = max(nearness, nearest[sample / 4][sample % 4]);
        if owner != NONE {
            color += records[owner] / 16.0;
        }
    }
    if pixel.x < grid.width && pixel.y < grid.rows {
        film[pixel.y * grid.width + pixel.x] = color * f32(settings.keeps_color);
        occluders[pixel.y * grid.width + pixel.x] = vec2f(nearness, color.w);
    }
}
