// What the viewer uses of three.js. three-recipe.sh bundles it into three.min.js.
export {
  BoxGeometry, BufferAttribute, BufferGeometry, Box3, CatmullRomCurve3, Color, ConeGeometry, CylinderGeometry,
  DirectionalLight, DoubleSide, Fog, Group, HemisphereLight, InstancedMesh, Line, LineBasicMaterial, LineSegments,
  Matrix4, Mesh, MeshStandardMaterial, MOUSE, OrthographicCamera, PerspectiveCamera, PlaneGeometry,
  Quaternion, Raycaster, Scene, ShadowMaterial, SphereGeometry, TOUCH, TubeGeometry, Vector2, Vector3, WebGLRenderer,
} from "three";
export { OrbitControls } from "three/addons/controls/OrbitControls.js";
