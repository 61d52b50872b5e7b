// Shaping a world by hand: strokes, plates and steps.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  ISLAND,
  SMALL_PLANET,
  answered,
  button,
  holds,
  open,
  pixels,
  save,
  settled,
  shoot,
  showsPixels,
  state,
  type,
} from "./harness.js";

const items = async (page, key) =>
  (await state(page)).pipeline.steps
    .flatMap(({ controls }) => controls)
    .find((one) => one.key === key).items;
const strokes = async (page) => (await items(page, "edit.strokes")).map(({ values }) => values);
const heightAt = (page, [x, y]) =>
  page.evaluate(async (place) => {
    const { values } = await (await fetch(`api/v1/hex?layer=elevation&${place}`)).json();
    return values.find(({ name }) => name === "elevation").value;
  }, `x=${x}&y=${y}`);
const assertNear = (points, wanted) =>
  assert.ok(
    points.flat().every((part, index) => Math.abs(part - wanted.flat()[index]) < 1.5),
    String(points),
  );

/** Where a longitude and latitude are on the page, with the whole map in view. */
async function onMap(page, [lon, lat]) {
  const { x, y, width, height } = await page.locator("#map").boundingBox();
  return [x + width / 2 + (lon * width) / 360, y + height / 2 - (lat * width) / 360].map(
    Math.round,
  );
}

async function drag(page, from, to, midway = () => {}) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 5 });
  await midway();
  await answered(page, "change", () => page.mouse.up());
}

/** Whether the overlay is painted there. */
const isPainted = (page, at) =>
  page.waitForFunction(([x, y]) => {
    const canvas = document.getElementById("overlay");
    const { left, top } = canvas.getBoundingClientRect();
    return canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data[3] > 0;
  }, at);

test("a stroke is drawn, moved, changed, deleted, undone and saved", async (t) => {
  const { page, file } = await open(t, SMALL_PLANET);
  const [plain, original] = [await pixels(page), readFileSync(file, "utf8")];
  await button(page, "range").click();
  await page.locator("#brush-width").fill("900");
  await page.locator("#brush-height").fill("5000");
  const [from, to, middle, south] = await Promise.all(
    [
      [-30, 0],
      [10, 0],
      [-10, 0],
      [-10, -20],
    ].map((place) => onMap(page, place)),
  );
  await drag(page, from, to, async () => {
    await isPainted(page, middle);
    await shoot(page, "preview");
  });
  await settled(page);
  const [drawn] = await strokes(page);
  assert.deepEqual([drawn.tool, drawn.width, drawn.height], ["range", "900 km", "5000 m"]);
  assertNear(drawn.points, [
    [-30, 0],
    [10, 0],
  ]);
  assert.ok((await heightAt(page, [-10, 0])) > 1500);
  const withRange = await pixels(page);

  await button(page, "pick").click();
  await drag(page, middle, south);
  assertNear((await strokes(page))[0].points, [
    [-31.2, -18.7],
    [11.2, -18.7],
  ]);
  await answered(page, "change", () => page.locator("#stroke-tool").selectOption("sea"));
  await page.locator("#strokes").getByText("sea · 900 km · 5000 m").waitFor();
  await settled(page);
  await shoot(page, "picked");
  assert.ok((await heightAt(page, [-10, -20])) < 0);
  await answered(page, "change", () => button(page, "Delete stroke 1").click());
  await showsPixels(page, plain);

  for (let step = 0; step < 3; step++)
    await answered(page, "undo", () => page.keyboard.press("Control+z"));
  await showsPixels(page, withRange);
  await save(page);
  const saved = readFileSync(file, "utf8");
  assert.match(saved, /stage = "edit"\nstrokes = \[\n +\{ tool = "range", points = \[\[/);
  assert.equal(saved.replace(/strokes = \[\n.*\n\]\n/, ""), original);
});

test("a finger and a pen draw on the globe, and two fingers only move it", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  await button(page, "Globe").click();
  await settled(page);
  await button(page, "land").click();
  /** Each event is its kind, its pointer, and its pixels right of the middle. */
  const touch = (pointerType, events) =>
    page.locator("#solid").evaluate(
      (canvas, [pointerType, events]) => {
        // A pointer that the system does not know cannot be captured.
        canvas.setPointerCapture = () => {};
        const { x, y, width, height } = canvas.getBoundingClientRect();
        for (const [kind, pointerId, right] of events) {
          const at = {
            pointerType,
            pointerId,
            clientX: x + width / 2 + right,
            clientY: y + height / 2,
          };
          canvas.dispatchEvent(new PointerEvent(`pointer${kind}`, at));
          if (kind === "up") canvas.dispatchEvent(new PointerEvent("lostpointercapture", at));
        }
      },
      [pointerType, events],
    );
  for (const kind of ["touch", "pen"])
    await answered(page, "change", () =>
      touch(kind, [
        ["down", 7, 0],
        ["move", 7, 60],
        ["up", 7, 60],
      ]),
    );
  await settled(page);
  await shoot(page, "painted-globe");
  assert.ok((await heightAt(page, [5, 17])) > 0);
  await touch("touch", [
    ["down", 7, 0],
    ["down", 8, 40],
    ["move", 8, 90],
    ["up", 8, 90],
    ["up", 7, 0],
  ]);
  await type(page, "thermal.passes", "3");
  const drawn = await strokes(page);
  assert.equal(drawn.length, 2);
  assertNear([drawn[1].points[0]], [[0, 17]]);
});

test("drawing on a flat map without an edit step adds one", async (t) => {
  const edit = (text) => ISLAND.edit(text).replace(/# Your own[^]*?"keep"\n/, "");
  const { page } = await open(t, { ...ISLAND, edit });
  assert.equal(await page.locator("#step-edit").count(), 0);
  await button(page, "sea").click();
  await answered(page, "change", () => page.locator("#map").click());
  await settled(page);
  const stages = (await state(page)).pipeline.steps.map(({ stage }) => stage);
  assert.deepEqual(stages.slice(-3), ["drainage", "edit", "drainage"]);
  assert.ok((await heightAt(page, [0, 0])) < 0);
});

test("a plate is steered by its arrow, and made land", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  await button(page, "plates").click();
  await settled(page, "jagged.plate");
  const marks = () => page.evaluate(async () => (await fetch("api/v1/marks")).json());
  const { plates } = await marks();
  const [plate, { centre, velocity }] = [...plates.entries()].sort(
    ([, a], [, b]) => Math.abs(a.centre[1]) - Math.abs(b.centre[1]),
  )[0];
  const [x, y] = await onMap(page, centre);
  const reach = 10 + 13 / Math.hypot(...velocity);
  const tip = [x + reach * velocity[0], y - reach * velocity[1]].map(Math.round);
  await isPainted(page, tip);
  await drag(page, tip, [x, y - 73]);
  await answered(page, "change", () => button(page, "Land").click());
  await settled(page, "jagged.plate");
  await shoot(page, "plates");
  const [{ values }] = await items(page, "plates.overrides");
  assert.deepEqual([values.plate, values.crust], [String(plate), "continental"]);
  const [east, north] = (await marks()).plates[plate].velocity;
  assert.ok(Math.hypot(east, north - 6) < 0.4, `${east} ${north}`);
  assert.ok((await heightAt(page, centre)) > -200);
});

test("steps are added, moved and removed, and a new seed is rolled", async (t) => {
  const { page, file, hexterra } = await open(t, SMALL_PLANET);
  const change = (action) => answered(page, "change", action);
  const press = async (step, name) => {
    const choice = page.locator(`#step-${step}`).getByLabel(name);
    if (!(await choice.isVisible())) await page.locator(`#step-${step} summary`).click();
    return choice;
  };
  const adder = await press("thermal", "Add a step after this");
  await change(() => adder.selectOption("blur"));
  for (const [step, name] of [
    ["blur", "Move earlier"],
    ["coastal", "Remove this step"],
  ]) {
    const choice = await press(step, name);
    await change(() => choice.click());
  }
  const needed = await press("plates", "Remove this step");
  await change(() => needed.click());
  await page.locator("#problem").getByText("plate").waitFor();
  await change(() => button(page, "New seed").click());
  await save(page);
  await holds(page, "seed", readFileSync(file, "utf8").match(/^seed = (\d{2,})/m)[1]);
  const { steps } = JSON.parse(hexterra("plan", "world.toml", "--json"));
  assert.deepEqual(
    steps.slice(9, 13).map(({ name }) => name),
    ["ice", "blur", "thermal", "rescale"],
  );
});
