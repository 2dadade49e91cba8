// Plays a model's states on a three.js AnimationMixer, by Plinth's rules. Written by `plinth convert`; it imports nothing.
//
//   const player = new Player(new THREE.AnimationMixer(gltf.scene), gltf.animations);
//   player.setVelocity(0, 1.4);   // rightward and forward
//   player.trigger("ATTACK");
//   player.update(seconds);       // every frame, in the place of mixer.update
//
// Rule numbers in comments are those of Plinth's docs/states.md.

const TIC = 1 / 35;
const EPSILON = 1e-6;
const END_MARGIN = 1e-5; // keeps a held sequence short of its end, where the clip's time would wrap
const SETTLING_TIME = 10; // time constants, until a damped velocity has arrived
const MAX_FADING = 32;
const ADDITIVE_BLEND_MODE = 2501; // THREE.AdditiveAnimationBlendMode
const ROOT = "\n"; // the layer of the whole model

const wrap = (value, period) => (period <= 0 ? 0 : value - period * Math.floor(value / period));
const onLayer = (tracks, layer) => tracks.find((track) => track.layer === layer);
const offLayer = (tracks, layer) => tracks.filter((track) => track.layer !== layer);

/** Returns a function that draws from 0 up to 1: PCG-DXSM, seeded as Plinth does. */
function randomDraws(seed) {
  const low = (n) => BigInt.asUintN(64, n);
  const multiplier = (2549297995355413924n << 64n) | 4865540595714422341n;
  const increment = (6364136223846793005n << 64n) | 1442695040888963407n;
  let state = (low(BigInt(seed) * 0x9e3779b97f4a7c15n + 1n) << 64n) | low(BigInt(seed) ^ 0xda942042e4dd58b5n);
  return () => {
    state = BigInt.asUintN(128, state * multiplier + increment);
    let high = state >> 64n;
    high = low((high ^ (high >> 32n)) * 0xda942042e4dd58b5n);
    high = low((high ^ (high >> 48n)) * (low(state) | 1n));
    return Number(high >> 11n) / 2 ** 53;
  };
}

/** Returns the sequences of a blend space that mix at a velocity, as [sequence, weight]. */
function blendWeights(state, v) {
  const { points, edges, triangles } = state.blendSpace;
  const at = (point) => state.sequences[points[point]].velocity;
  const area = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const normalised = (corners, weights) => {
    const kept = corners.map((point, i) => [state.sequences[points[point]], weights[i]]).filter(([, weight]) => weight >= EPSILON);
    const sum = kept.reduce((total, [, weight]) => total + weight, 0);
    return kept.map(([sequence, weight]) => [sequence, weight / sum]);
  };
  for (const triangle of triangles) {
    const [a, b, c] = triangle.map(at);
    const weights = [area(v, b, c), area(a, v, c), area(a, b, v)].map((part) => part / area(a, b, c));
    if (Math.min(...weights) >= -EPSILON) return normalised(triangle, weights);
  }
  let nearest = { distance: Infinity, edge: [0], weights: [1] };
  for (const edge of edges) {
    const [a, b] = edge.map(at);
    const [x, y] = [b[0] - a[0], b[1] - a[1]];
    const t = Math.min(1, Math.max(0, ((v[0] - a[0]) * x + (v[1] - a[1]) * y) / (x * x + y * y)));
    const distance = Math.hypot(a[0] + x * t - v[0], a[1] + y * t - v[1]);
    if (distance < nearest.distance) nearest = { distance, edge, weights: [1 - t, t] };
  }
  return normalised(nearest.edge, nearest.weights);
}

const heaviest = (mix) => mix.reduce((best, other) => (other[1] > best[1] ? other : best))[0];

/** One playback of a sequence, or of the whole blend space. */
class Track {
  time = 0; // in seconds of the clip, since it last looped
  elapsed = 0;
  phase = 0; // of a blend space
  held = false; // it has finished, and holds its last pose
  yields = false; // the next sequence needs no priority over it

  constructor(state, sequence) {
    Object.assign(this, sequence, { state, phase: 0 });
    this.layer = `${this.additive ? state.name : ""}\n${this.node}`;
  }

  get mixes() {
    return this.blended && this.looping;
  }

  reachesEnd(time) {
    return time >= this.length - EPSILON;
  }

  timeAfter(seconds) {
    const time = this.time + seconds * this.speed;
    return this.looping ? wrap(time, this.length) : Math.min(time, this.length);
  }

  phaseAfter(seconds) {
    return this.mixes && this.length > 0 ? this.phase + seconds / this.length : this.phase;
  }

  advancePhase() {
    this.phase = this.phaseAfter(TIC);
    if (this.phase >= 1 - EPSILON) this.phase = wrap(Math.max(0, this.phase - 1), 1);
  }

  /** How far it has faded in. */
  weight(now) {
    const age = Math.max(0, now - this.startTime);
    return age >= this.blend - EPSILON ? 1 : age / this.blend;
  }

  stop() {
    this.looping = false;
    this.length = this.time;
  }
}

/** Decides which sequences play. It knows nothing of three.js, and can drive any engine through `layers`. */
export class Animator {
  tic = 0;
  /** The final state that has been entered, or null. */
  final = null;
  #current = null;
  #entered = false;
  #ending = false;
  #active = [];
  #pending = [];
  #fading = [];
  #gait = -Infinity;
  #target = [0, 0];
  #velocity = { from: [0, 0], to: [0, 0], start: 0 };

  #setup;
  #movement;
  #layered;
  #draw;
  #hasNode;
  #onEvent;

  constructor(states, { seed = 1, onEvent = () => {}, hasNode = () => true } = {}) {
    if (states.format !== "plinth-states" || states.version !== 1) throw new Error("these are not Plinth's states in version 1");
    this.#setup = states;
    this.#movement = this.findState("movement");
    this.#layered = new Set(states.states.flatMap((state) => state.sequences.map((s) => new Track(state, s).layer))).size > 1;
    this.#draw = randomDraws(seed);
    this.#hasNode = hasNode;
    this.#onEvent = onEvent;
  }

  get now() {
    return this.tic * TIC;
  }

  findState(name) {
    return this.#setup.states.find((state) => state.name === name);
  }

  setVelocity(right, forward) {
    this.#target = [Math.fround(right), Math.fround(forward)];
  }

  trigger(name) {
    if (this.final) return;
    const state = this.findState(name);
    const ended = this.#releaseEnded(name);
    this.#entered = true;
    if (state) this.#enter(state);
    for (const track of ended) {
      if (!this.#active.includes(track)) continue;
      this.#ending = true;
      track.stop();
      this.#finish(track);
      this.#ending = false;
    }
  }

  /** Leaves any final state, and enters the first one over whatever plays. */
  reset() {
    const { states } = this.#setup;
    const first = this.#movement?.blendSpace ? this.#movement : (states.find((state) => !state.final) ?? states[0]);
    this.final = null;
    this.#clearLayers(first);
    this.trigger(first.name);
  }

  /** Follows all of a tic's inputs. */
  updateMovement() {
    const changed = this.#target.some((component, i) => component !== this.#velocity.to[i]);
    if (changed) this.#velocity = { from: this.tic === 0 ? this.#target : this.velocity(this.now), to: this.#target, start: this.now };
    if (this.#movement?.blendSpace) {
      for (const track of [...this.#fading, ...this.#active]) if (track.mixes) this.#refreshMix(track);
      if (this.#active.some((track) => track.mixes)) return;
      const due = this.tic === 0 ? !onLayer(this.#active, ROOT) : changed && !this.#pending.some((track) => track.mixes);
      if (due) this.trigger("movement");
      return;
    }
    const gait = this.#currentGait();
    if (gait !== this.#gait && gait !== -Infinity && (this.tic > 0 || !this.#entered)) this.trigger("movement");
    this.#gait = gait;
  }

  /** The velocity after damping. */
  velocity(seconds) {
    const { from, to, start } = this.#velocity;
    const damping = this.#movement?.blendSpace ? this.#movement.damping : 0;
    const elapsed = Math.max(0, seconds - start);
    if (elapsed >= SETTLING_TIME * damping) return to;
    return to.map((component, i) => component + (from[i] - component) * Math.exp(-elapsed / damping));
  }

  /** Steps one tic (rules 11 to 16). */
  advance() {
    this.tic++;
    for (const track of this.#fading) {
      if (track.mixes) track.advancePhase();
      else track.time = track.timeAfter(TIC);
    }
    this.#dropHiddenFades();
    const retrigger = new Set();
    const tracks = [...this.#active];
    for (const track of tracks) {
      if (!this.#active.includes(track)) continue;
      if (track.mixes) {
        track.advancePhase();
        continue;
      }
      track.time += TIC * track.speed;
      track.elapsed += TIC * track.speed;
      if (!track.reachesEnd(track.time)) continue;
      if (track.looping) {
        track.time = Math.max(0, track.time - track.length);
        if (track.speed > 1) track.time = wrap(track.time, track.length);
        retrigger.add(this.#layered ? track.state : this.#current);
      } else if (this.#finish(track)) {
        tracks.push(this.#active.at(-1));
      }
    }
    for (const state of retrigger) {
      const current = this.#current;
      if (!this.final) this.#enter(state);
      this.#current = current;
    }
  }

  /**
   * Returns what plays at a time from the latest tic up to the next, oldest first: {node, additive, weight, clips}, where
   * clips is a list of {clip, time, weight}. One with no clips fades its node back to what the nodes above it give.
   */
  layers(seconds) {
    const since = Math.max(0, seconds - this.now);
    return [...this.#fading, ...this.#active].map((track, i, all) => {
      let weight = track.weight(seconds);
      for (const later of track.additive ? all.slice(i + 1) : []) {
        if (later.layer === track.layer) weight *= 1 - later.weight(seconds);
      }
      return { node: track.node, additive: track.additive, weight, clips: this.#clipsOf(track, since) };
    });
  }

  #clipsOf(track, since) {
    const sample = (clip, time, weight) => ({ clip, time: wrap(time, this.#setup.clips[clip].duration), weight });
    if (track.clipIndex < 0) return [];
    if (track.blended) {
      const mix = blendWeights(track.state, track.mixes ? this.velocity(this.now + since) : track.velocity);
      return mix.map(([s, weight]) => sample(s.clipIndex, wrap(track.phaseAfter(since) + s.phase, 1) * this.#lengthOf(s), weight));
    }
    const time = track.timeAfter(since);
    return [sample(track.clipIndex, track.looping ? time : Math.max(0, Math.min(time, track.length - END_MARGIN)), 1)];
  }

  #lengthOf(sequence) {
    return sequence.duration ?? this.#setup.clips[sequence.clipIndex].duration;
  }

  #report(event, track, clipIndex = track.clipIndex) {
    const clip = this.#setup.clips[clipIndex].name || `@${clipIndex}`;
    this.#onEvent({ time: this.now, event, state: track.state.name, clip, node: track.node, priority: track.priority });
  }

  #currentGait() {
    const speed = Math.fround(Math.hypot(...this.#target)) * (1 + 1e-6);
    return Math.max(...(this.#movement?.sequences ?? []).map((s) => s.minSpeed).filter((minSpeed) => minSpeed <= speed));
  }

  #refreshMix(track) {
    track.velocity = this.velocity(this.now);
    const mix = blendWeights(track.state, track.velocity);
    const timed = mix.filter(([s]) => this.#lengthOf(s) > 0); // a pose has no length to give
    const total = timed.reduce((sum, [, weight]) => sum + weight, 0);
    track.length = total && timed.reduce((sum, [s, weight]) => sum + (weight * this.#lengthOf(s)) / s.speed, 0) / total;
    track.time = track.phase * track.length;
    track.clipIndex = heaviest(mix).clipIndex;
  }

  #enter(state) {
    if (state.final) this.#clearLayers(state);
    if (state.final || state.sequences.length > 0) this.#current = state;
    this.#chooseSequence(state);
    if (!state.final) return;
    this.final = state;
    const root = onLayer(this.#active, ROOT);
    if (root?.yields && !root.held) {
      root.stop();
      root.held = true;
    }
  }

  #clearLayers(state) {
    this.#pending = [];
    for (const track of [...this.#active].reverse()) {
      if (track.layer === ROOT) track.yields = true;
      else this.#fadeOutLayer(track, state.sequences[0]?.blend ?? 0);
    }
  }

  #releaseEnded(name) {
    if (this.#ending) return [];
    const ends = (track) => track.state.endedBy.includes(name);
    this.#pending = this.#pending.filter((track) => !ends(track));
    const ended = this.#active.filter((track) => !track.held && ends(track));
    for (const track of ended) track.yields = true;
    return ended;
  }

  /** Rules 4 and 5. */
  #chooseSequence(state) {
    if (state.blendSpace) {
      const { priority, node, blend, clipIndex } = state.sequences[state.blendSpace.points[0]];
      this.#offer(new Track(state, { priority, node, blend, clipIndex, speed: 1, looping: true, additive: false, blended: true }));
      return;
    }
    for (const sequence of state.sequences) {
      if (state === this.#movement && sequence.minSpeed !== this.#currentGait()) continue;
      if (this.#draw() > sequence.prob) continue;
      if (sequence.clipIndex < 0 && !/^@\d+$/.test(sequence.clip)) return;
      if (this.#offer(new Track(state, sequence))) return;
    }
  }

  /** Whether a playing track's interruptedBy lets another in, or undefined if the priorities decide. */
  #allows(playing, incoming) {
    const names = playing.state.interruptedBy;
    if (names.length === 0 || playing.held || playing.yields || (playing.looping && playing.state === incoming.state)) return undefined;
    return names.includes(incoming.state.name);
  }

  /** Rules 6 to 8. */
  #offer(track) {
    const root = onLayer(this.#active, ROOT);
    if (root && track.node && !track.additive && root.state !== track.state && this.#allows(root, track) === false) return false;
    const playing = onLayer(this.#active, track.layer);
    let waits = false;
    if (playing && !playing.yields) {
      if (playing.mixes && track.blended) return false;
      if (playing.clipIndex === track.clipIndex && !playing.blended && !track.blended && !track.alwaysTrigger) return false;
      const mustFinish = playing.mustFinish && !playing.reachesEnd(playing.time) && !playing.reachesEnd(playing.elapsed);
      waits = !(this.#allows(playing, track) ?? (track.priority === playing.priority ? !mustFinish : track.priority > playing.priority));
    }
    this.#pending = offLayer(this.#pending, track.layer);
    if (waits) this.#pending.push(track);
    return !waits && this.#start(track);
  }

  /** Rule 9. */
  #start(track) {
    if (track.clipIndex < 0 || (track.node && !this.#hasNode(track.node))) {
      this.#active = offLayer(this.#active, track.layer);
      this.#fading = offLayer(this.#fading, track.layer);
      return false;
    }
    if (track.blended) this.#refreshMix(track);
    else track.length = this.#lengthOf(track);
    const fadesFrom = track.blended ? (other) => other.layer === ROOT || other.layer === track.layer : (other) => !other.additive;
    if (!track.additive && !this.#active.some(fadesFrom)) track.blend = 0; // the rest pose is nothing to fade from
    this.#fadeOutTrack(track.layer);
    track.startTime = this.now;
    this.#report("start", track, track.blended ? heaviest(blendWeights(track.state, this.#velocity.to)).clipIndex : track.clipIndex);
    for (const other of track.layer === ROOT ? [...this.#active].reverse() : []) {
      if (this.#allows(other, track) ?? (!other.additive && other.priority < track.priority)) {
        this.#pending = offLayer(this.#pending, other.layer);
        this.#fadeOutLayer(other, track.blend);
      }
    }
    this.#active.push(track);
    this.#dropHiddenFades();
    return true;
  }

  /** Rule 14. Returns whether a sequence started that gets this tic's time too. */
  #finish(track) {
    track.time = track.length;
    const overOthers = track.node !== "" && this.#active.some((other) => other !== track && !other.additive);
    const removed = !this.final && (track.additive || overOthers);
    const successor = onLayer(this.#pending, track.layer);
    const next = track.held || successor ? "" : track.state.next;
    if (!track.held) this.#report("finish", track);
    track.held = true;
    track.yields ||= next !== "";
    if (removed) this.#fadeOutLayer(track, track.blend);
    if (next !== "") {
      if (this.findState(next)?.final) this.final = null; // one final state may lead to another
      this.trigger(next);
    }
    if (!successor) return false;
    this.#pending = offLayer(this.#pending, track.layer);
    successor.duration = undefined;
    return this.#start(successor) && removed;
  }

  #fadeOutTrack(layer) {
    const track = onLayer(this.#active, layer);
    if (!track) return;
    this.#fading = [...this.#fading.slice(-MAX_FADING), track];
    this.#active = offLayer(this.#active, layer);
  }

  #fadeOutLayer({ state, node, additive, layer }, blend) {
    this.#fadeOutTrack(layer);
    this.#fading.push(new Track(state, { node, additive, blend, clipIndex: -1, speed: 0, length: 0, startTime: this.now }));
    this.#dropHiddenFades();
  }

  #dropHiddenFades() {
    const all = [...this.#fading, ...this.#active];
    const hidden = (track, i) => all.slice(i + 1).some((later) => later.layer === track.layer && later.weight(this.now) === 1);
    const seen = new Set();
    this.#fading = this.#fading
      .filter((track, i) => !hidden(track, i))
      .filter((track) => (track.clipIndex < 0 ? seen.has(track.layer) : seen.add(track.layer))); // one with no clip needs one to fade out
  }
}

/** Returns a keyframe track as its difference from a reference value. */
function difference(track, reference) {
  const copy = track.clone();
  const { values } = copy;
  const cubic = track.createInterpolant.isInterpolantFactoryMethodGLTFCubicSpline;
  for (let i = 0; i < values.length; i += reference.length) {
    if (track.ValueTypeName === "quaternion") {
      const [x, y, z, w] = [-reference[0], -reference[1], -reference[2], reference[3]];
      const [X, Y, Z, W] = values.slice(i, i + 4);
      values.set([w * X + x * W + y * Z - z * Y, w * Y - x * Z + y * W + z * X, w * Z + x * Y - y * X + z * W, w * W - x * X - y * Y - z * Z], i);
    } else if (!cubic || (i / reference.length) % 3 === 1) { // a tangent is a difference already
      reference.forEach((component, k) => (values[i + k] -= component));
    }
  }
  return copy;
}

/**
 * Poses a model by an Animator. three.js has no layers, so the model is divided into regions, one for each node that a
 * sequence plays on, and each clip is split into a part for each region.
 */
export class Player {
  /** Seconds since the start. */
  time = 0;
  animator;

  #mixer;
  #clips;
  #roots = new Map(); // objects, by the names that sequences have for them
  #regions = new Map(); // by the object at their top: the names of the layers that reach them, the highest first
  #rest = new Map(); // values, by the names of keyframe tracks
  #actions = new Map();
  #playing = [];
  #inputs = [];
  #closed = false;

  /**
   * @param mixer an AnimationMixer of the model, which is in its rest pose
   * @param clips the model's AnimationClips
   * @param options seed, of the sequences' chances; onEvent, called with {time, event, state, clip, node, priority} at each
   *   "start" and "finish"; and states, to play others than this module's, such as gltf.userData.plinth
   */
  constructor(mixer, clips, { states = setup, ...options } = {}) {
    this.#mixer = mixer;
    this.#clips = states.clips.map(({ name }, i) => (!name || clips[i]?.name === name ? clips[i] : clips.find((clip) => clip.name === name)));
    const objects = [];
    mixer.getRoot().traverse((object) => objects.push(object));
    this.#roots.set("", mixer.getRoot());
    for (const { node, clip, clipIndex } of states.states.flatMap((state) => state.sequences)) {
      if (clipIndex >= 0 && !this.#clips[clipIndex]) throw new Error(`the model has no clip ${clip}`);
      const named = objects.filter((object) => (object.userData.name ?? object.name) === node); // the loader changes names
      if (node && named.length > 0) this.#roots.set(node, named.find((object) => object.isBone) ?? named[0]);
    }
    for (const top of this.#roots.values()) {
      const above = [];
      for (let object = top; object; object = object.parent) above.unshift(object);
      this.#regions.set(top, above.flatMap((object) => [...this.#roots.keys()].filter((node) => this.#roots.get(node) === object)));
    }
    for (const track of this.#clips.filter((clip) => clip?.duration === 0).flatMap((clip) => clip.tracks)) {
      const value = this.#objectOf(track)?.[track.name.slice(track.name.lastIndexOf(".") + 1)];
      this.#rest.set(track.name, value?.toArray?.() ?? [...(value ?? [])]);
    }
    this.animator = new Animator(states, { ...options, hasNode: (node) => this.#roots.has(node) });
  }

  /** Enters a state, on the first tic from now on. */
  trigger(state) {
    if (!this.animator.findState(state)) throw new Error(`there is no state ${state}`);
    this.#inputs.push(() => this.animator.trigger(state));
  }

  /** Sets the object's velocity, in the model's units a second. */
  setVelocity(right, forward) {
    this.#inputs.push(() => this.animator.setVelocity(right, forward));
  }

  /** Leaves a final state. */
  reset() {
    this.#inputs.push(() => this.animator.reset());
  }

  /** Goes on by some seconds, and poses the model. */
  update(seconds) {
    const { animator } = this;
    // A tic is open to inputs until time has moved past it.
    const from = this.time;
    this.time += Math.max(0, seconds);
    const last = Math.floor(this.time * 35 + EPSILON);
    if (!this.#closed && this.time > from) this.#closeTic();
    while (animator.tic < last) {
      animator.advance();
      this.#closed = false;
      if (this.time * 35 > animator.tic + EPSILON) this.#closeTic();
    }
    this.#pose(animator.layers(this.time));
  }

  #closeTic() {
    for (const input of this.#inputs.splice(0)) input();
    this.animator.updateMovement();
    this.#closed = true;
  }

  #objectOf(track) {
    const name = track.name.slice(0, track.name.lastIndexOf("."));
    const root = this.#mixer.getRoot();
    return root.getObjectByName(name) ?? root.getObjectByProperty("uuid", name);
  }

  #regionOf(track) {
    let object = this.#objectOf(track);
    while (object && !this.#regions.has(object)) object = object.parent;
    return object;
  }

  #pose(layers) {
    const playing = [];
    for (const [top, nodes] of this.#regions) {
      const scaled = (clips, factor) => clips.map((clip) => ({ ...clip, weight: clip.weight * factor }));
      let mix = []; // the mixer gives the weight that is left to the rest pose
      for (const node of nodes) {
        const inherited = mix;
        for (const layer of layers.filter((l) => l.node === node && !l.additive)) {
          mix = [...scaled(mix, 1 - layer.weight), ...scaled(layer.clips.length > 0 ? layer.clips : inherited, layer.weight)];
        }
      }
      const added = layers.filter((l) => l.additive && nodes.includes(l.node)).flatMap((l) => scaled(l.clips, l.weight));
      for (const [samples, additive] of [[mix, false], [added, true]]) {
        for (const { clip, time, weight } of samples.filter((sample) => sample.weight > 0)) {
          playing.push(Object.assign(this.#freeAction(top, clip, additive, playing), { time, weight }));
        }
      }
    }
    // The mixer blends actions in the order in which they were played.
    if (playing.length !== this.#playing.length || playing.some((action, i) => action !== this.#playing[i])) {
      const times = playing.map((action) => action.time);
      for (const action of this.#playing) action.stop();
      playing.forEach((action, i) => (action.play().time = times[i]));
      this.#playing = playing;
    }
    this.#mixer.update(0);
  }

  /** A clip may play twice at once, while it fades over itself, and an action has only one time. */
  #freeAction(top, clipIndex, additive, taken) {
    const key = `${top.uuid} ${clipIndex} ${additive}`;
    const actions = this.#actions.get(key) ?? [];
    this.#actions.set(key, actions);
    const free = actions.find((action) => !taken.includes(action));
    if (free) return free;
    const clip = this.#clips[clipIndex];
    let tracks = clip.tracks.filter((track) => this.#regionOf(track) === top);
    if (additive) {
      const reference = (track) => (clip.duration > 0 ? [...track.createInterpolant().evaluate(0)] : this.#rest.get(track.name));
      tracks = tracks.map((track) => difference(track, reference(track)));
    }
    const part = new clip.constructor(clip.name, clip.duration, tracks, additive ? ADDITIVE_BLEND_MODE : undefined);
    actions.push(this.#mixer.clipAction(part));
    return actions.at(-1);
  }
}
