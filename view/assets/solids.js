// What moves on the stage. Solids of one kind are drawn in one call, so that large models stay quick.
const crowded = data.parts.length > 3000;
const zAxis = new Vector3(0, 0, 1);

function geometryOf(kind, index) {
  const sides = crowded ? 8 : 32;
  switch (kind) {
    case "sphere": return new THREE.SphereGeometry(0.5, sides, sides / 2);
    case "link":
    case "cylinder": return new THREE.CylinderGeometry(0.5, 0.5, 1, sides).rotateX(Math.PI / 2);
    case "cone": return new THREE.ConeGeometry(0.5, 1, 16).rotateX(Math.PI / 2);
    case "spring": return coil();
    case "mesh": return new THREE.BufferGeometry()
      .setAttribute("position", new THREE.BufferAttribute(unpack(Float32Array, data.meshes[index].vertices), 3))
      .setIndex(new THREE.BufferAttribute(unpack(Uint32Array, data.meshes[index].triangles), 1));
  }
  return new THREE.BoxGeometry();
}

// coil returns a spring of unit length and diameter, whose wire is round when it is stretched sevenfold.
function coil() {
  const turns = 9, each = 12, stretch = 7, points = [new Vector3(0, 0, -0.5 * stretch), new Vector3(0, 0, -0.42 * stretch)];
  for (let i = 0; i <= turns * each; i++) {
    const angle = (2 * Math.PI * i) / each;
    points.push(new Vector3(Math.cos(angle) / 2, Math.sin(angle) / 2, stretch * 0.8 * (i / turns / each - 0.5)));
  }
  points.push(new Vector3(0, 0, 0.42 * stretch), new Vector3(0, 0, 0.5 * stretch));
  const few = data.spans.length < 200;
  return new THREE.TubeGeometry(new THREE.CatmullRomCurve3(points), few ? 240 : 60, 0.1, few ? 6 : 3).scale(1, 1, 1 / stretch);
}

function groupsOf(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

function instances(geometry, count, options) {
  const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshStandardMaterial({ roughness: 0.5, metalness: 0.1, fog: false, ...options }), count);
  mesh.frustumCulled = false;
  return mesh;
}

// stretch places a solid of unit size between two points.
const stretch = (() => {
  const matrix = new Matrix4(), turn = new Quaternion(), way = new Vector3(), middle = new Vector3(), size = new Vector3();
  return (mesh, i, from, to, width) => {
    const length = way.subVectors(to, from).length();
    if (length > 0) turn.setFromUnitVectors(zAxis, way.divideScalar(length));
    mesh.setMatrixAt(i, matrix.compose(middle.lerpVectors(from, to, 0.5), turn, size.set(width, width, length).multiplyScalar(length > 0)));
    mesh.instanceMatrix.needsUpdate = true;
  };
})();

class Solids extends THREE.Group {
  poses = data.bodies.map(() => new Matrix4());

  constructor() {
    super();
    for (const parts of groupsOf(data.parts, (p) => [p.kind, p.mesh, p.color[3]].join())) {
      const { kind, mesh: index = 0, color: [, , , opacity] } = parts[0], isMesh = kind === "mesh";
      const mesh = instances(geometryOf(kind, index), parts.length, {
        opacity, transparent: opacity < 1, depthWrite: opacity === 1, flatShading: isMesh, ...(isMesh && { side: THREE.DoubleSide }),
      });
      mesh.geometry.computeBoundingBox();
      mesh.castShadow = kind !== "plane" && opacity > 0;
      mesh.receiveShadow = parts.every((p) => p.body < 0);
      mesh.userData.parts = parts;
      parts.forEach((part, i) => {
        part.matrix = new Matrix4().makeBasis(...part.axes.map((axis) => new Vector3(...axis))).setPosition(...part.at);
        mesh.setColorAt(i, new THREE.Color().setRGB(...part.color.slice(0, 3), "srgb"));
      });
      this.add(mesh);
    }
    // reach holds each body's bounds, about its centre, and then the ground's.
    this.reach = [...data.bodies, "ground"].map(() => new Box3());
    for (const mesh of this.children) {
      for (const part of mesh.userData.parts) {
        if (part.kind !== "plane") this.reach.at(part.body).union(mesh.geometry.boundingBox.clone().applyMatrix4(part.matrix));
      }
    }
    for (const mark of data.spans.flatMap((span) => span.ends)) this.reach.at(mark.body).expandByPoint(new Vector3(...mark.at));
  }

  // bounds returns a box around the moving bodies.
  bounds(instant) {
    const all = new Box3(), box = new Box3(), pose = new Matrix4();
    data.bodies.forEach((_, i) => all.union(box.copy(this.reach[i]).applyMatrix4(poseOf(i, instant, pose))));
    return all;
  }

  // corners returns those of a box around each part, and the ends of spans.
  corners(instant) {
    const of = ({ min, max }, matrix) => Array.from({ length: 8 }, (_, k) =>
      new Vector3((k & 1 ? max : min).x, (k & 2 ? max : min).y, (k & 4 ? max : min).z).applyMatrix4(matrix));
    const place = (part) => poseOf(part.body, instant, new Matrix4()).multiply(part.matrix);
    return this.children.flatMap((mesh) => mesh.userData.parts.flatMap((part) => (part.kind === "plane" ? [] : of(mesh.geometry.boundingBox, place(part)))))
      .concat(data.spans.flatMap((span) => span.ends.map((mark) => pointOf(mark, instant))));
  }

  // spread makes endless planes cover the ball about a centre.
  spread(center, radius) {
    for (const part of data.parts.filter((p) => p.kind === "plane")) {
      const local = center.clone().applyMatrix4(poseOf(part.body, instantOf(0), new Matrix4()).multiply(part.matrix).invert());
      part.matrix.multiply(new Matrix4().makeScale(2 * radius, data.planar ? 20 * data.thickness : 2 * radius, 1).setPosition(local.x, local.y, 0));
    }
  }

  show(instant) {
    const matrix = new Matrix4();
    this.poses.forEach((pose, i) => poseOf(i, instant, pose));
    for (const mesh of this.children) {
      mesh.userData.parts.forEach((part, i) =>
        mesh.setMatrixAt(i, part.body < 0 ? part.matrix : matrix.multiplyMatrices(this.poses[part.body], part.matrix)));
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    }
  }
}

class Spans extends THREE.Group {
  constructor() {
    super();
    for (const spans of groupsOf(data.spans, (span) => span.kind)) {
      const mesh = instances(geometryOf(spans[0].kind), spans.length, { color: 0x7c8796 });
      mesh.castShadow = true;
      mesh.userData.spans = spans;
      this.add(mesh);
    }
  }

  show(instant) {
    for (const mesh of this.children) {
      mesh.userData.spans.forEach(({ kind, ends }, i) =>
        stretch(mesh, i, pointOf(ends[0], instant), pointOf(ends[1], instant), data.thickness * (kind === "spring" ? 3.5 : 1.1)));
    }
  }
}

class Trails extends THREE.Group {
  constructor() {
    super();
    data.trails.forEach((mark) => this.toggle(mark));
  }

  // toggle adds a point's trail, or removes that of its body.
  toggle(mark, removing = false) {
    const old = this.children.filter((line) => line.userData.body === mark.body);
    if (removing && old.length) return void this.remove(...old);
    const path = new THREE.BufferGeometry().setFromPoints(Array.from(times, (_, frame) => pointOf(mark, instantOf(frame))));
    const line = new THREE.Line(path, new THREE.LineBasicMaterial({ color: 0x24344d, fog: false }));
    line.userData = mark;
    this.add(line);
  }

  show({ frame }) {
    for (const line of this.children) line.geometry.setDrawRange(0, frame + 1);
  }
}

// Reactions draws the force of each joint's first body on its second, over everything else.
class Reactions extends THREE.Group {
  constructor(size) {
    super();
    const sizes = new Float64Array(times.length), count = data.reactions.length, force = new Vector3();
    for (let i = 0; i < times.length * count; i++) {
      const frame = Math.floor(i / count);
      sizes[frame] = Math.max(sizes[frame], force.fromArray(forces, 3 * i).length());
    }
    // A rare peak does not set the scale.
    const usual = sizes.sort()[Math.floor(0.9 * sizes.length)] || sizes.at(-1) || 1;
    this.longest = size;
    this.perMetre = usual / (0.25 * size);
    for (const kind of ["cylinder", "cone"]) {
      const mesh = instances(geometryOf(kind), count, { color: 0xd92b45, depthTest: false, transparent: true });
      mesh.renderOrder = 1;
      this.add(mesh);
    }
  }

  show(instant) {
    const [shafts, heads] = this.children, count = 3 * data.reactions.length;
    data.reactions.forEach((mark, i) => {
      const arrow = new Vector3(...[0, 1, 2].map((k) => between(forces, count, 3 * i + k, instant)));
      const length = arrow.divideScalar(this.perMetre).clampLength(0, this.longest).length(), head = Math.min(0.03 * this.longest, length / 2);
      const foot = pointOf(mark, instant), tip = foot.clone().add(arrow), neck = tip.clone().sub(arrow.setLength(head));
      stretch(shafts, i, foot, neck, 0.18 * head);
      stretch(heads, i, neck, tip, 0.55 * head);
    });
  }
}
