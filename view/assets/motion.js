// The recorded motion. Positions are measured from data.origin, and body -1 is the ground.
const { Vector3, Quaternion, Matrix4, Box3 } = THREE;
const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
for (const list of ["bodies", "parts", "meshes", "spans", "reactions", "trails", "outputs", "notes", "warnings"]) data[list] ??= [];

function unpack(Type, text) {
  const chars = atob(text ?? ""), bytes = new Uint8Array(chars.length);
  for (let i = 0; i < chars.length; i++) bytes[i] = chars.charCodeAt(i);
  return new Type(bytes.buffer);
}

const times = unpack(Float64Array, data.times), values = unpack(Float64Array, data.values);
const poses = unpack(Float32Array, data.poses), forces = unpack(Float32Array, data.forces);
const start = times[0], end = times.at(-1);

// An instant lies a share of the way from one frame to the next.
function instantAt(time) {
  let frame = 0;
  for (let last = times.length - 1; frame < last; ) {
    const middle = (frame + last + 1) >> 1;
    if (times[middle] <= time) frame = middle;
    else last = middle - 1;
  }
  const next = Math.min(frame + 1, times.length - 1);
  return { time, frame, next, share: next > frame ? (time - times[frame]) / (times[next] - times[frame]) : 0 };
}

const instantOf = (frame) => ({ time: times[frame], frame, next: frame, share: 0 });

// between interpolates one of the count numbers that an array has for each frame.
function between(array, count, index, { frame, next, share }) {
  const first = array[frame * count + index];
  return share ? first + share * (array[next * count + index] - first) : first;
}

const poseOf = (() => {
  const at = new Vector3(), later = new Vector3(), turn = new Quaternion(), laterTurn = new Quaternion(), one = new Vector3(1, 1, 1);
  return (body, { frame, next, share }, matrix) => {
    if (body < 0) return matrix.identity();
    const i = 7 * (frame * data.bodies.length + body), j = 7 * (next * data.bodies.length + body);
    at.fromArray(poses, i).lerp(later.fromArray(poses, j), share);
    return matrix.compose(at, turn.fromArray(poses, i + 3).slerp(laterTurn.fromArray(poses, j + 3), share), one);
  };
})();

const pointOf = (() => {
  const pose = new Matrix4();
  return (mark, instant, point = new Vector3()) => point.fromArray(mark.at).applyMatrix4(poseOf(mark.body, instant, pose));
})();

// roundStep returns the least of 1, 2, 5, 10 and so on that is no less than x.
function roundStep(x) {
  const power = 10 ** Math.floor(Math.log10(x));
  return power * ([1, 2, 5].find((k) => k * power >= x * (1 - 1e-9)) ?? 10);
}

function format(x, digits = 4) {
  if (!Number.isFinite(x)) return "–";
  const rounded = Number(x.toPrecision(digits)), size = Math.abs(rounded);
  return size >= 1e6 || (size > 0 && size < 1e-3) ? rounded.toExponential().replace("+", "") : String(rounded);
}
