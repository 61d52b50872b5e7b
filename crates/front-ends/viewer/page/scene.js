// Draws a textured surface with WebGL.

const VERTEX_SHADER = `#version 300 es
uniform mat3 turn;
uniform vec2 scale;
uniform vec3 target;
in vec3 position;
in vec2 place;
out vec2 texturePlace;
out float facing;
void main() {
  vec3 seen = turn * (position - target);
  gl_Position = vec4(seen.xy * scale, -seen.z / 4.0, 1.0);
  texturePlace = place;
  facing = normalize(seen).z;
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

/** @typedef {[number, number, number]} Vector */
/** @typedef {{axes: [right: Vector, up: Vector, out: Vector], scale: [number, number], target: Vector, limb: number}} Camera */

export class Scene {
  /** @type {WebGL2RenderingContext} */
  #gl;
  /** @type {WebGLProgram} */
  #program;
  /** @type {WebGLBuffer[]} */
  #buffers;
  #indices = 0;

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
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    this.#buffers = [gl.createBuffer(), gl.createBuffer()];
  }

  /**
   * @param {[number, number]} size Squares across and down.
   * @param {(u: number, v: number) => Vector} position Of a place in the picture.
   */
  shape([across, down], position) {
    const gl = this.#gl;
    const [positions, places] = [3, 2].map(
      (size) => new Float32Array(size * (across + 1) * (down + 1)),
    );
    const indices = new Uint32Array(6 * across * down);
    for (let row = 0, vertex = 0; row <= down; row++) {
      for (let column = 0; column <= across; column++, vertex++) {
        positions.set(position(column / across, row / down), 3 * vertex);
        places.set([column / across, row / down], 2 * vertex);
        const below = vertex + across + 1;
        if (row < down && column < across)
          indices.set(
            [vertex, below, vertex + 1, vertex + 1, below, below + 1],
            6 * (row * across + column),
          );
      }
    }
    for (const [index, name] of ["position", "place"].entries()) {
      const location = gl.getAttribLocation(this.#program, name);
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[index]);
      gl.bufferData(gl.ARRAY_BUFFER, [positions, places][index], gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 3 - index, gl.FLOAT, false, 0, 0);
    }
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    this.#indices = indices.length;
  }

  /** @param {ImageBitmap} image */
  paint(image) {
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

  /** @param {Camera} camera */
  draw({ axes, scale, target, limb }) {
    const gl = this.#gl;
    /** @type {(name: string) => WebGLUniformLocation | null} */
    const uniform = (name) => gl.getUniformLocation(this.#program, name);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix3fv(uniform("turn"), true, axes.flat());
    gl.uniform2fv(uniform("scale"), scale);
    gl.uniform3fv(uniform("target"), target);
    gl.uniform1f(uniform("limb"), limb);
    if (this.#indices > 0) gl.drawElements(gl.TRIANGLES, this.#indices, gl.UNSIGNED_INT, 0);
  }
}
