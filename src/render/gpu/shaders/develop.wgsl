// Adds the small films' light, and turns light into pixels. It follows render/develop.rs and render/pixel.rs.

struct Pass {
    grid: Grid,
    ground: vec4f,
    // It is 0 if there is no small film.
    plane_size: vec2u,
    factor: f32,
    offset: f32,
    blend: u32,
    is_transparent: u32,
    warmth: f32,
    output: u32,
    // The pixels from one row of bytes to the next.
    stride: u32,
}

@group(0) @binding(0) var<uniform> settings: Pass;
@group(0) @binding(1) var<storage, read_write> film: array<vec4f>;
@group(0) @binding(2) var<storage> plane: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> bytes: array<u32>;

fn largest(color: vec3f) -> f32 {
    return max(color.x, max(color.y, color.z));
}

fn warm(color: vec3f) -> vec3f {
    let warm = max(color.r - color.b, 0.0) * min(max(3.0 * color.r - 2.0 * color.g, 0.0), color.r);
    let shift = warm * WARMING * settings.warmth / max(color.r * color.r * (3.0 * color.r + 1.0), 1e-20);
    return color + vec3f(0.7 * color.g, -color.g, -color.b) * shift;
}

fn tone_map(light: vec3f) -> vec3f {
    let root = 1.0 + min(light, vec3f(1e6)) / 2.0;
    return (root - 1.0) * (root + 1.0) / (root * root);
}

fn srgb(linear: vec3f) -> vec3f {
    return select(12.92 * linear, 1.055 * pow(max(linear, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, linear > vec3f(0.0031308));
}

fn developed(light: vec4f) -> vec4f {
    let is_linear = settings.output == LINEAR;
    let ground = settings.ground.rgb;
    var color = light.rgb;
    var cover = min(light.w, 1.0);
    if settings.blend == INK {
        let root = max(1.0 - max(light.w - color * INK_CLARITY, vec3f()) * (INK_DENSITY / 8.0), vec3f());
        let fourth = root * root * root * root;
        color = fourth * fourth * ground;
    } else if settings.blend == FLAT {
        cover = min(light.w * FLAT_SLACK, 1.0);
        color = min(color * (cover / max(light.w, 1e-12)) + ground * (1.0 - cover), vec3f(1.0));
    } else if is_linear {
        color += ground * (1.0 - cover);
    } else {
        color = mix(ground * (1.0 - cover), vec3f(1.0), tone_map(warm(color) + max(largest(color) - 1.0, 0.0) * SPILL));
    }
    color = select(srgb(color), color, is_linear);
    if settings.is_transparent == 0u {
        return vec4f(color, 1.0);
    }
    var alpha = min(max(largest(color), cover), 1.0);
    if settings.blend == INK {
        let paper = -largest(-color);
        color -= paper;
        alpha = max(1.0 - paper, 0.0);
    }
    if settings.output == ON_BLACK || settings.output == PREMULTIPLIED {
        return vec4f(color, select(alpha, 1.0, settings.output == ON_BLACK));
    }
    return vec4f(color * select(select(0.0, 1.0 / alpha, alpha > 1e-5), 1.0, is_linear), alpha);
}

@compute @workgroup_size(TILE, ROWS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let grid = settings.grid;
    if id.x >= grid.width || id.y >= grid.rows {
        return;
    }
    let pixel = id.y * grid.width + id.x;
    var light = film[pixel];
    if settings.plane_size.x > 0u {
        let across = tap(id.x, settings.factor, settings.offset, settings.plane_size.x);
        let down = tap(grid.top + id.y, settings.factor, settings.offset, settings.plane_size.y);
        let first = u32(down.w) * settings.plane_size.x + u32(across.w);
        for (var near = 0u; near < 9u; near++) {
            light += plane[first + near / 3u * settings.plane_size.x + near % 3u] * across[near % 3u] * down[near / 3u];
        }
    }
    let color = developed(light);
    if settings.output == LINEAR || settings.output == DEEP {
        film[pixel] = color;
    } else {
        let dither = (f32(BAYER[id.y % 4u * 4u + id.x % 4u]) + 0.5) / 16.0;
        bytes[id.y * settings.stride + id.x] = pack4x8unorm(floor(color * 255.0 + dither) / 255.0);
    }
}
