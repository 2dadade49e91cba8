// Usage: node play.mjs THREE_FOLDER SCRIPT.json
// Plays exported modules on real three.js, and prints the sequences that start and where the named nodes are.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, script] = process.argv.slice(2);
const load = (path) => import(pathToFileURL(path));
const THREE = await load(`${folder}/build/three.module.js`);
const { GLTFLoader } = await load(`${folder}/examples/jsm/loaders/GLTFLoader.js`);

const results = [];
for (const { glb, module, seed, nodes, steps } of JSON.parse(readFileSync(script))) {
  const withoutImages = () => ({ name: "none", loadTexture: async () => new THREE.Texture() }); // node cannot decode them
  const gltf = await new GLTFLoader().register(withoutImages).parseAsync(new Uint8Array(readFileSync(glb)).buffer, "");
  const { Player } = await load(module);
  const result = { starts: [], poses: [] };
  const onEvent = ({ time, event, state, clip, node }) => event === "start" && result.starts.push(`${Math.round(time * 35)} ${state} ${clip} ${node}`);
  const player = new Player(new THREE.AnimationMixer(gltf.scene), gltf.animations, { seed, onEvent });
  const objects = new Map();
  gltf.scene.traverse((object) => objects.set(object.userData.name, object));
  for (const { time, trigger, velocity, reset } of steps) {
    player.update(time - player.time);
    gltf.scene.updateMatrixWorld();
    result.poses.push(nodes.map((name) => objects.get(name).getWorldPosition(new THREE.Vector3()).toArray()));
    if (trigger) player.trigger(trigger);
    if (velocity) player.setVelocity(...velocity);
    if (reset) player.reset();
  }
  results.push(result);
}
console.log(JSON.stringify(results));
