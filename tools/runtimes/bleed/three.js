// Loads and draws a colour texture in three.js, as its manual does.

import * as THREE from "../node_modules/three/build/three.module.js";

/** @param {import("./difference.js").Quad} quad */
function geometryOf({ texels, pixels }, image) {
  const [x, y, width, height] = pixels;
  const geometry = new THREE.PlaneGeometry(width, height).translate(x + width / 2, -y - height / 2, 0);
  const uvs = geometry.attributes.uv;
  for (let corner = 0; corner < uvs.count; corner++) {
    const across = texels[0] + uvs.getX(corner) * texels[2];
    const down = texels[1] + (1 - uvs.getY(corner)) * texels[3];
    uvs.setXY(corner, across / image.width, 1 - down / image.height);
  }
  return geometry;
}

/** @returns {import("./difference.js").Engine} */
export function open(canvas) {
  const renderer = new THREE.WebGLRenderer({ canvas, alpha: true, depth: false });
  const material = new THREE.MeshBasicMaterial({ transparent: true });

  async function load(url) {
    const map = await new THREE.TextureLoader().loadAsync(url);
    map.colorSpace = THREE.SRGBColorSpace;
    renderer.initTexture(map);
    return {
      texture: renderer.properties.get(map).__webglTexture,
      draw(quads) {
        material.map = map;
        const meshes = quads.map((quad) => new THREE.Mesh(geometryOf(quad, map.image), material));
        renderer.render(new THREE.Scene().add(...meshes), new THREE.OrthographicCamera(0, canvas.width, 0, -canvas.height, -1, 1));
        meshes.forEach((mesh) => mesh.geometry.dispose());
      },
      unload: () => map.dispose(),
    };
  }

  return { gl: renderer.getContext(), resize: (width, height) => renderer.setSize(width, height), load };
}
