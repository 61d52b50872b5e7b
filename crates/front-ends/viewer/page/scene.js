// Draws textured surfaces with WebGL.

const VERTEX_SHADER = `#version 300 es
uniform mat3 turn;
uniform vec2 scale;
uniform vec3 target;
uniform float depth;
uniform vec2 lifting;
in vec3 position;
in vec4 rise;
in vec2 place;
out vec2 texturePlace;
out float facing;
void main() {
  vec3 seen = turn * (position - target + rise.xyz * max(rise.w - lifting.x, 0.0) * lifting.y);
  gl_Position = vec4(seen.xy * scale, -seen.z / depth, 1.0);
  texturePlace = place;
  facing = (turn * rise.xyz).z;
}`;

// The picture is hillshaded already; a globe is only darkened towards its limb.
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform sampler2D picture;
uniform float limb;
in vec2 texturePlace;
in float facing;
out vec4 colour;
void main() {
  float light = 1.0 - limb * (1.0 - sqrt(max(facing, 0.0)));
  colour = vec4(texture(picture, texturePlace).rgb * light, 1.0);
}`;

/** The numbers of each vertex, in order. */
const ATTRIBUTES = { position: 3, rise: 4, place: 2 };
const STRIDE = 9;

/** @import { Vector } from "./camera.js" */
/** @import { Terrain } from "./terrain.js" */
/**
 * Heights count from `floor` metres, and each metre is `perMetre` units.
 * @typedef {{axes: Vector[], scale: [number, number], target: Vector, limb: number, floor: number, perMetre: number}} Sight
 */
/** @typedef {{origin: Vector, depth: number, indices: number, vertices: WebGLVertexArrayObject, buffers: WebGLBuffer[], texture: WebGLTexture}} Surface */

export class Scene {
  /** @type {WebGL2RenderingContext} */
  #gl;
  /** @type {WebGLProgram} */
  #program;
  /** Each is drawn over those before it. @type {(Surface | null)[]} */
  #surfaces = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2");
    if (!gl) throw new Error("The 3D view needs WebGL 2, which this browser does not offer.");
    this.#gl = gl;
    this.#program = gl.createProgram();
    for (const [kind, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
    }
    gl.linkProgram(this.#program);
    gl.useProgram(this.#program);
    gl.enable(gl.DEPTH_TEST);
  }

  /** @param {number} slot */
  remove(slot) {
    const surface = this.#surfaces[slot];
    this.#surfaces[slot] = null;
    if (!surface) return;
    this.#gl.deleteVertexArray(surface.vertices);
    this.#gl.deleteTexture(surface.texture);
    for (const buffer of surface.buffers) this.#gl.deleteBuffer(buffer);
  }

  /**
   * @param {number} slot
   * @param {Terrain} terrain
   * @param {ImageBitmap} image
   * @param {number} depth No part that is in view is further than this from the camera's target.
   */
  put(slot, terrain, image, depth) {
    const gl = this.#gl;
    this.remove(slot);
    const { origin } = terrain;
    const [across, down] = terrain.size;
    const numbers = new Float32Array(STRIDE * (across + 1) * (down + 1));
    const indices = new Uint32Array(6 * across * down);
    for (let row = 0, vertex = 0; row <= down; row++) {
      for (let column = 0; column <= across; column++, vertex++) {
        const [u, v] = [column / across, row / down];
        const { point, up } = terrain.foot(u, v);
        const position = point.map((part, axis) => part - origin[axis]);
        numbers.set([...position, ...up, terrain.height(u, v), u, v], STRIDE * vertex);
        const below = vertex + across + 1;
        if (row < down && column < across)
          indices.set(
            [vertex, below, vertex + 1, vertex + 1, below, below + 1],
            6 * (row * across + column),
          );
      }
    }
    const [vertices, texture] = [gl.createVertexArray(), gl.createTexture()];
    const buffers = [gl.createBuffer(), gl.createBuffer()];
    gl.bindVertexArray(vertices);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
    let first = 0;
    for (const [name, count] of Object.entries(ATTRIBUTES)) {
      const location = gl.getAttribLocation(this.#program, name);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, count, gl.FLOAT, false, 4 * STRIDE, 4 * first);
      first += count;
    }
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[1]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    this.#paint(image);
    this.#surfaces[slot] = { origin, depth, indices: indices.length, vertices, buffers, texture };
  }

  /** @param {ImageBitmap} image */
  #paint(image) {
    const gl = this.#gl;
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
    // Without it, the ground near a pole or seen at a slant is blurred.
    const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
    if (anisotropy) gl.texParameterf(gl.TEXTURE_2D, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 8);
  }

  /** @param {Sight} sight */
  draw({ axes, scale, target, limb, floor, perMetre }) {
    const gl = this.#gl;
    /** @type {(name: string) => WebGLUniformLocation | null} */
    const uniform = (name) => gl.getUniformLocation(this.#program, name);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniformMatrix3fv(uniform("turn"), true, axes.flat());
    gl.uniform2fv(uniform("scale"), scale);
    gl.uniform2f(uniform("lifting"), floor, perMetre);
    gl.uniform1f(uniform("limb"), limb);
    for (const surface of this.#surfaces) {
      if (!surface) continue;
      gl.clear(gl.DEPTH_BUFFER_BIT);
      gl.uniform3fv(
        uniform("target"),
        target.map((part, axis) => part - surface.origin[axis]),
      );
      gl.uniform1f(uniform("depth"), surface.depth);
      gl.bindVertexArray(surface.vertices);
      gl.bindTexture(gl.TEXTURE_2D, surface.texture);
      gl.drawElements(gl.TRIANGLES, surface.indices, gl.UNSIGNED_INT, 0);
    }
  }
}
