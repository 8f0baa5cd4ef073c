// The camera, the lights and the floor.
class Stage {
  scene = new THREE.Scene();
  solids = new Solids();
  trails = new Trails();
  up = new Vector3(...data.up);
  // carried is the point that the camera last followed.
  carried = null;

  constructor(canvas, redraw) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = !data.planar && !crowded;
    this.measure();
    this.solids.spread(this.whole.getCenter(new Vector3()), Math.min(this.extent(this.whole), 1e3 * this.size) / 2 + this.size);
    this.reactions = new Reactions(this.size);
    this.moving = [this.solids, new Spans(), this.trails, this.reactions];
    this.scene.add(...this.moving);
    this.addLights();
    this.addFloor();

    this.camera = data.planar ? new THREE.OrthographicCamera() : new THREE.PerspectiveCamera(30);
    this.camera.up.copy(this.up);
    this.controls = new THREE.OrbitControls(this.camera, canvas);
    if (data.planar) {
      this.controls.mouseButtons = { LEFT: THREE.MOUSE.PAN, MIDDLE: THREE.MOUSE.DOLLY, RIGHT: THREE.MOUSE.ROTATE };
      this.controls.touches.ONE = THREE.TOUCH.PAN;
    }
    this.controls.addEventListener("change", redraw);
  }

  extent(box) { return box.getSize(new Vector3()).length(); }

  // measure finds the bounds of the first frame and of the whole motion. One that roams far is followed.
  measure() {
    this.first = this.solids.bounds(instantOf(0));
    if (this.first.isEmpty()) this.first.setFromCenterAndSize(new Vector3(), new Vector3(1, 1, 1));
    this.whole = this.first.clone();
    const looks = Math.min(times.length, crowded ? 20 : 200);
    for (let i = 1; i <= looks; i++) this.whole.union(this.solids.bounds(instantOf(Math.round((i / looks) * (times.length - 1)))));
    const fixed = this.solids.reach.at(-1), own = this.extent(this.first.clone().union(fixed));
    this.roams = !(this.extent(this.whole) < (data.planar ? 12 : 7) * own);
    this.framed = (this.roams ? this.first : this.whole).clone().union(fixed);
    // All of a very long chain would be too thin to see, so the view starts at its first body.
    const near = new Box3().expandByPoint(new Vector3()).expandByScalar(500 * data.thickness);
    this.cropped = data.bodies.length > 100 && this.extent(this.framed) > 2000 * data.thickness && this.framed.intersectsBox(near);
    if (this.cropped) this.framed.intersect(near);
    this.size = this.extent(this.framed) * (this.roams ? 1.3 : 1) || 1;
  }

  // toward turns a direction that is given for z up.
  toward(x, y, z) {
    const turn = new Quaternion().setFromUnitVectors(zAxis, data.planar ? zAxis : this.up);
    return new Vector3(x, y, z).normalize().applyQuaternion(turn);
  }

  addLights() {
    const sky = new THREE.HemisphereLight(0xffffff, 0x8b93a1, 1.9), reach = 0.75 * this.size;
    sky.position.copy(this.toward(0, data.planar ? 0.6 : 0, 1));
    this.sun = new THREE.DirectionalLight(0xffffff, 1.9);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(2048, 2048);
    this.sun.shadow.radius = 3;
    this.sun.shadow.normalBias = this.size / 500;
    Object.assign(this.sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: reach / 10, far: 8 * reach });
    this.scene.add(sky, this.sun, this.sun.target);
  }

  // addFloor lays a grid at the height of zero if the motion ends near there, and else just under it.
  addFloor() {
    const normal = this.toward(0, 0, 1), turn = new Quaternion().setFromUnitVectors(zAxis, normal);
    const intoFloor = new Matrix4().makeRotationFromQuaternion(turn.clone().invert());
    const origin = new Vector3(...data.origin).applyMatrix4(intoFloor), lowest = this.framed.clone().applyMatrix4(intoFloor).min.z;
    const planes = data.parts.some((part) => part.kind === "plane"), nearZero = Math.abs(lowest + origin.z + 0.08 * this.size) < 0.2 * this.size;
    this.cell = roundStep(this.size / 16);
    // Lines come in pieces, as some renderers lose one that passes behind the camera.
    const piece = 6, cells = piece * Math.ceil((2.2 * this.size) / this.cell / piece), width = 2 * cells * this.cell, ends = [];
    for (let line = -cells; line <= cells; line++) {
      for (let from = -cells; from < cells; from += piece) {
        ends.push(new Vector3(line, from), new Vector3(line, from + piece), new Vector3(from, line), new Vector3(from + piece, line));
      }
    }
    const grid = new THREE.LineSegments(new THREE.BufferGeometry().setFromPoints(ends), new THREE.LineBasicMaterial({ color: data.planar ? 0xd8dee7 : 0xc6ceda }));
    grid.scale.setScalar(this.cell);
    const shade = new THREE.Mesh(new THREE.PlaneGeometry(width, width), new THREE.ShadowMaterial({ opacity: 0.14, depthWrite: false, fog: false }));
    shade.receiveShadow = true;
    grid.material.depthWrite = false;
    grid.renderOrder = -1;
    const floor = new THREE.Group().add(grid, shade);
    floor.quaternion.copy(turn);
    floor.visible = data.planar || !planes;
    const height = data.planar ? lowest : nearZero ? -origin.z : lowest - 0.03 * this.size;
    // The grid moves with the view by whole cells, and so seems fixed.
    this.moveFloor = (center) => {
      const at = center.clone().applyMatrix4(intoFloor).add(origin).divideScalar(this.cell).round().multiplyScalar(this.cell).sub(origin);
      floor.position.copy(at.setZ(height).applyQuaternion(turn));
    };
    this.scene.add(floor);
  }

  // fit turns the camera to its first view, from as near as shows all of the motion.
  fit() {
    const { camera, controls } = this, { clientWidth: width, clientHeight: height } = this.renderer.domElement;
    const back = data.planar ? zAxis : this.toward(0.55, -1, 0.42), aspect = width / height || 1;
    const outOfView = new Matrix4().lookAt(back, new Vector3(), this.up), intoView = outOfView.clone().invert();
    const looks = this.roams ? 0 : Math.min(60, Math.ceil(1e4 / (data.parts.length + 1)));
    const points = Array.from({ length: looks + 1 }, (_, i) => this.solids.corners(instantAt(start + ((end - start) * i) / (looks || 1))))
      .flat().filter((point) => !this.cropped || this.framed.containsPoint(point));
    const center = new Box3().setFromPoints(points.map((point) => point.applyMatrix4(intoView))).getCenter(new Vector3());
    const room = this.roams ? 1.8 : 1.22, slope = Math.tan(Math.PI / 12);
    let half = 0, distance = 0;
    for (const point of points) {
      const { x, y, z } = point.sub(center), needed = room * Math.max(Math.abs(y), Math.abs(x) / aspect);
      half = Math.max(half, needed), distance = Math.max(distance, z + needed / slope);
    }
    camera.top = half || this.size;
    camera.zoom = 1;
    controls.target.copy(center.applyMatrix4(outOfView));
    camera.position.copy(center).addScaledVector(back, data.planar || !distance ? 10 * this.size : distance);
    this.carried = this.roams ? this.first.getCenter(new Vector3()) : null;
    controls.update();
  }

  show(instant, following) {
    const { camera, controls, renderer, sun } = this, { clientWidth: width, clientHeight: height } = renderer.domElement;
    for (const group of this.moving) if (group.visible) group.show(instant);
    const center = following && data.bodies.length ? this.solids.bounds(instant).getCenter(new Vector3()) : null;
    if (center && this.carried) {
      const move = center.clone().sub(this.carried);
      camera.position.add(move);
      controls.target.add(move);
    }
    this.carried = center;
    const middle = center ?? this.framed.getCenter(new Vector3()), distance = camera.position.distanceTo(controls.target);
    this.moveFloor(middle);
    if (!data.planar) this.scene.fog = Object.assign(this.scene.fog ?? new THREE.Fog(0xf3f6fa), { near: distance, far: distance + 1.1 * this.size });
    sun.target.position.copy(middle);
    sun.position.copy(middle).addScaledVector(data.planar ? this.toward(-0.4, 0.6, 1) : this.toward(-0.15, -0.4, 1), 2 * this.size);

    const aspect = width / height || 1, pixels = renderer.getSize(new THREE.Vector2());
    if (pixels.x !== width || pixels.y !== height || renderer.getPixelRatio() !== devicePixelRatio) renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    Object.assign(camera, { aspect, left: -aspect * camera.top, right: aspect * camera.top, bottom: -camera.top, near: distance / 100, far: distance + 30 * this.size });
    camera.updateProjectionMatrix();
    renderer.render(this.scene, camera);
  }

  // pick returns the point of a moving body that is under the pointer, if any.
  pick({ offsetX, offsetY, target }) {
    const ray = new THREE.Raycaster();
    ray.setFromCamera(new THREE.Vector2((2 * offsetX) / target.clientWidth - 1, 1 - (2 * offsetY) / target.clientHeight), this.camera);
    const hit = ray.intersectObjects(this.solids.children)[0], body = hit?.object.userData.parts[hit.instanceId].body;
    return body >= 0 ? { body, at: hit.point.applyMatrix4(this.solids.poses[body].clone().invert()).toArray() } : null;
  }
}
