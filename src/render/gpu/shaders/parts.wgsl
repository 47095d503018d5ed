// Adds to a film the parts of each crowded bin, in order, so a frame is repeatable.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<storage> jobs: array<BinJob>;
@group(0) @binding(2) var<storage, read_write> film: array<vec4f>;
@group(0) @binding(3) var<storage> parts: array<vec4f>;

@compute @workgroup_size(TILE, ROWS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let job = jobs[group.y];
    let in_bin = vec2u(group.x * TILE + local.x, local.y);
    let pixel = corner_of(job, grid) + in_bin;
    if pixel.x < grid.width && pixel.y < grid.rows {
        var light = vec4f();
        for (var part = job.first; part < job.end; part++) {
            light += parts[(part * ROWS + in_bin.y) * BIN + in_bin.x];
        }
        film[pixel.y * grid.width + pixel.x] += light;
    }
}
