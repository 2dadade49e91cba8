// Usage: node reference.js DRACO3D < CASES.json > RESULTS.json
// Packs each {Indices, Attributes: [{Kind, Type, Width, Bits, Values}], Sequential, Speed, Metadata} with Google's encoder, and
// unpacks it with Google's decoder, to {Data, Mesh}.
const draco3d = require(process.argv[2]);

function encode(draco, source) {
  const builder = new draco.MeshBuilder(), mesh = new draco.Mesh();
  builder.AddFacesToMesh(mesh, source.Indices.length / 3, new Uint32Array(source.Indices));
  const encoder = new draco.Encoder(), out = new draco.DracoInt8Array();
  for (const { Kind, Type, Width, Bits, Values } of source.Attributes) {
    const array = { Float: Float32Array, UInt8: Uint8Array, Int16: Int16Array }[Type];
    const id = builder[`Add${Type}Attribute`](mesh, draco[Kind], Values.length / Width, Width, new array(Values));
    if (Bits) encoder.SetAttributeQuantization(draco[Kind], Bits);
    if (source.Metadata) {
      const metadata = new draco.Metadata();
      new draco.MetadataBuilder().AddStringEntry(metadata, "name", Kind);
      builder.SetMetadataForAttribute(mesh, id, metadata);
    }
  }
  encoder.SetSpeedOptions(source.Speed, source.Speed);
  encoder.SetEncodingMethod(source.Sequential ? draco.MESH_SEQUENTIAL_ENCODING : draco.MESH_EDGEBREAKER_ENCODING);
  const length = encoder.EncodeMeshToDracoBuffer(mesh, out);
  return Int8Array.from({ length }, (_, i) => out.GetValue(i));
}

function decode(draco, data) {
  const decoder = new draco.Decoder(), mesh = new draco.Mesh(), face = new draco.DracoInt32Array(), numbers = new draco.DracoFloat32Array();
  const status = decoder.DecodeArrayToMesh(data, data.length, mesh);
  if (!status.ok()) throw status.error_msg();
  const result = { Points: mesh.num_points(), Indices: [], Attributes: [] };
  for (let f = 0; f < mesh.num_faces(); f++) {
    decoder.GetFaceFromMesh(mesh, f, face);
    result.Indices.push(face.GetValue(0), face.GetValue(1), face.GetValue(2));
  }
  for (let a = 0; a < mesh.num_attributes(); a++) {
    const attribute = decoder.GetAttribute(mesh, a);
    decoder.GetAttributeFloatForAllPoints(mesh, attribute, numbers);
    const Values = Array.from({ length: numbers.size() }, (_, i) => numbers.GetValue(i));
    result.Attributes.push({ ID: attribute.unique_id(), Width: attribute.num_components(), Values });
  }
  return result;
}

Promise.all([draco3d.createEncoderModule({}), draco3d.createDecoderModule({})]).then(([encoding, decoding]) => {
  const results = JSON.parse(require("fs").readFileSync(0)).map((source) => {
    const data = encode(encoding, source);
    return { Data: Buffer.from(data.buffer).toString("base64"), Mesh: decode(decoding, data) };
  });
  process.stdout.write(JSON.stringify(results));
});
