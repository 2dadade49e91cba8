// Usage: node encode.mjs MESHOPTIMIZER
// Prints a JSON list of streams from the real encoder, each with what the real decoder makes of it.
import { pathToFileURL } from "url";
const { MeshoptEncoder: encoder, MeshoptDecoder: decoder } = await import(pathToFileURL(process.argv[2] + "/index.js"));
await Promise.all([encoder.ready, decoder.ready]);

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const list = (Type, length, at) => Type.from({ length }, (_, i) => at(i));
const bytesOf = (array) => new Uint8Array(array.buffer);
const streams = [];

function add(Mode, Filter, Stride, bytes, source) {
  const Count = bytes.length / Stride, want = new Uint8Array(bytes.length);
  source ??= encoder.encodeGltfBuffer(bytes, Count, Stride, Mode);
  decoder.decodeGltfBuffer(want, Count, Stride, source, Mode, Filter);
  streams.push({ View: { Mode, Filter, Count, Stride }, Source: Buffer.from(source).toString("base64"), Want: Buffer.from(want).toString("base64") });
}

// Columns that suit each width of group and each kind of delta.
const columns = [() => 7, (i) => i >> 3, (i) => i * 0x1010101, (i) => (i * 300 & 0xffff) * 0x10001, () => random() * 2 ** 32, (i) => (i & 7) << 21 | (i & 8) << 1,
  (i) => i * 5 + (random() < 0.1 ? 99 : 0), () => Math.floor(random() * 64) << 13];
for (const [count, words] of [[1, 1], [17, 3], [700, 8], [70, 64]]) {
  const bytes = bytesOf(list(Uint32Array, count * words, (i) => columns[i % words % columns.length](Math.floor(i / words))));
  for (const [level, version] of [[0, 0], [1, 1], [3, 1]]) {
    add("ATTRIBUTES", "NONE", 4 * words, bytes, encoder.encodeVertexBufferLevel(bytes, count, 4 * words, level, version));
  }
}

const unit = (width) => {
  const v = [0, 1, 2, 3].map((c) => (c < width ? random() - 0.5 : 0)), length = Math.hypot(...v);
  return v.map((n, c) => (c < width ? n / length : -1));
};
const units = (width) => Float32Array.from(Array.from({ length: 100 }, () => unit(width)).flat());
for (const [stride, bits] of [[4, 8], [4, 5], [8, 12], [8, 16]]) {
  add("ATTRIBUTES", "OCTAHEDRAL", stride, encoder.encodeFilterOct(units(3), 100, stride, bits));
  add("ATTRIBUTES", "COLOR", stride, encoder.encodeFilterColor(list(Float32Array, 400, random), 100, stride, bits));
}
add("ATTRIBUTES", "QUATERNION", 8, encoder.encodeFilterQuat(units(4), 100, 8, 12));
add("ATTRIBUTES", "EXPONENTIAL", 12, encoder.encodeFilterExp(list(Float32Array, 300, () => (random() - 0.5) * 1000), 100, 12, 15));

const grid = Array.from({ length: 200 }, (_, i) => [i, i + 1, i + 20, i + 20, i + 1, i + 21]).flat();
const ordered = Uint32Array.from(grid);
encoder.reorderMesh(ordered, true, false);
const scattered = (range) => Array.from({ length: 300 }, () => Math.floor(random() * range));
const indices = [...ordered, 0, 1, 2, 2, 1, 3, ...grid, ...scattered(30), ...scattered(60000)];
for (const Type of [Uint16Array, Uint32Array]) {
  add("TRIANGLES", "NONE", Type.BYTES_PER_ELEMENT, bytesOf(Type.from(indices)));
  add("INDICES", "NONE", Type.BYTES_PER_ELEMENT, bytesOf(Type.from(indices)));
}
console.log(JSON.stringify(streams));
