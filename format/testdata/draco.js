// Usage: node draco.js DRACO3D < MESH.json > MESH.drc
// Packs {indices, attributes: [{kind, width, bytes, values}], sequential}. An attribute's place in the list is its id.
const fs = require("fs");
const source = JSON.parse(fs.readFileSync(0));

require(process.argv[2]).createEncoderModule({}).then((draco) => {
  const builder = new draco.MeshBuilder(), mesh = new draco.Mesh(), encoder = new draco.Encoder(), out = new draco.DracoInt8Array();
  builder.AddFacesToMesh(mesh, source.indices.length / 3, new Uint32Array(source.indices));
  for (const { kind, width, bytes, values } of source.attributes) {
    if (bytes) {
      builder.AddUInt8Attribute(mesh, draco[kind], values.length / width, width, new Uint8Array(values));
    } else {
      builder.AddFloatAttribute(mesh, draco[kind], values.length / width, width, new Float32Array(values));
    }
  }
  encoder.SetEncodingMethod(source.sequential ? draco.MESH_SEQUENTIAL_ENCODING : draco.MESH_EDGEBREAKER_ENCODING);
  const length = encoder.EncodeMeshToDracoBuffer(mesh, out);
  process.stdout.write(Uint8Array.from({ length }, (_, i) => out.GetValue(i)));
});
