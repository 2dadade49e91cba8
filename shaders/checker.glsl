// A test pattern of 8 by 8 cells over UV space, in gamma space. Columns are lettered along u, and rows numbered along v,
// so that a mirrored or turned island reads wrongly.

// A to H and 1 to 8, each 3 dots by 5. An octal digit is a row, from the top.
const int GLYPHS[16] = int[](
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755,
    026227, 061247, 061216, 055711, 074616, 034757, 071222, 075757);

float glyph(int index, vec2 at) {
    ivec2 cell = ivec2(floor(at));
    bool inside = all(greaterThanEqual(cell, ivec2(0))) && all(lessThan(cell, ivec2(3, 5)));
    return inside ? float(GLYPHS[index] >> (14 - 3 * cell.y - cell.x) & 1) : 0.0;
}

vec3 checker(vec2 uv) {
    vec2 cells = 8.0 * fract(uv), within = fract(cells);
    ivec2 cell = min(ivec2(cells), 7);
    float pixel = 8.0 * max(length(dFdx(uv)), length(dFdy(uv)));  // in cells

    vec3 hue = clamp(abs(mod(0.75 * float(cell.x) + vec3(0, 4, 2), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    vec3 light = mix(vec3(0.92), hue, 0.25), dark = mix(vec3(0.3), hue, 0.45);
    bool odd = ((cell.x + cell.y) & 1) == 1;
    // Detail fades before it gets finer than the pixels.
    float coverage = glyph(cell.x, 13.0 * within - vec2(3, 4)) + glyph(8 + cell.y, 13.0 * within - vec2(7, 4));
    coverage *= 0.8 - 0.8 * smoothstep(0.06, 0.14, pixel);
    vec3 color = mix(odd ? dark : light, vec3(odd ? 1.0 : 0.1), coverage);
    return mix(color, 0.5 * (light + dark), smoothstep(0.3, 0.9, pixel));
}
