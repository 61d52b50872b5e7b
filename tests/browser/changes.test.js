// Changing values, going back, comparing and saving.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  ISLAND,
  PLANET,
  SMALL_PLANET,
  answered,
  button,
  field,
  holds,
  open,
  pixels,
  save,
  settled,
  shoot,
  showLayer,
  showsPixels,
  state,
  type,
} from "./harness.js";

const undo = (page) => answered(page, "undo", () => button(page, "Undo").click());
const colourAt = (page, [x, y]) =>
  page
    .locator("#map")
    .evaluate(
      (map, [x, y]) => [
        ...map.getContext("2d").getImageData(x * map.width, y * map.height, 1, 1).data,
      ],
      [x, y],
    );
const DAB = '[{ tool = "range", points = [[90, 0]], width = "2500 km", height = "5 km" }]';

test("Compare has one scale for both sides", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  const legend = async (query) =>
    (await page.waitForResponse((response) => response.url().includes(query))).headers()[
      "x-legend"
    ];
  const [alone] = await Promise.all([
    legend("evaporation"),
    showLayer(page, "climate", "evaporation"),
  ]);
  await type(page, "climate.mean_temperature", "35");
  await settled(page, "climate.evaporation");
  const [before, after] = await Promise.all([
    legend("before=true&compare=scale"),
    legend("before=false&compare=scale"),
    button(page, "Compare").click(),
  ]);
  assert.equal(before, after);
  assert.notEqual(before, alone);
});

test("Compare follows a pan and a layer, and Difference shows the change", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  await button(page, "Hexes").click();
  await page.locator("#map").press("ArrowLeft");
  await type(page, "edit.strokes", DAB);
  await undo(page);
  await settled(page);
  const pannedBefore = await pixels(page);
  await page.locator("#map").press("ArrowRight");
  await answered(page, "redo", () => button(page, "Redo").click());

  await button(page, "Compare").click();
  await page.locator("#divide").fill("1");
  await showLayer(page, "edit", "ruggedness");
  await page.locator("#map").press("ArrowLeft");
  await page.locator("#showing").click();
  await showsPixels(page, pannedBefore);

  await button(page, "Difference").click();
  await page.locator("#legend").getByText("change").waitFor();
  await shoot(page, "difference");
  const [west, middle, dab] = await Promise.all(
    [0.2, 0.4, 0.81].map((x) => colourAt(page, [x, 0.5])),
  );
  assert.deepEqual(west, middle);
  assert.notDeepEqual(west, dab);
});

test("Compare's before has a change that was never drawn in full", async (t) => {
  const { page } = await open(t, PLANET);
  await page.evaluate(async () => {
    for (const values of [{ seed: "2" }, { "hypsometry.land": "60%" }]) {
      const headers = { "content-type": "application/json" };
      await fetch("api/v1/change", { method: "POST", headers, body: JSON.stringify({ values }) });
    }
  });
  await undo(page);
  await settled(page);
  const second = await pixels(page);
  await page.evaluate(async () => {
    const post = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
    for (const way of ["undo", "redo", "redo"]) await fetch(`api/v1/${way}`, post);
  });
  await settled(page);
  await button(page, "Compare").click();
  await page.locator("#divide").fill("1");
  await showsPixels(page, second);
});

test("unsaved changes follow a renamed step, and undo leaves an editor's value", async (t) => {
  const { page, file, rewrite } = await open(t, SMALL_PLANET);
  await type(page, "thermal.passes", "7");
  await type(page, "coastal.passes", "2");
  rewrite((text) =>
    text.replace('"thermal"', '"thermal"\nname = "slides"').replace("passes = 1\n", "passes = 3\n"),
  );
  await holds(page, "slides.passes", "7");
  await holds(page, "coastal.passes", "3");
  await save(page);
  assert.match(readFileSync(file, "utf8"), /name = "slides"\nrepose = "27 deg"\npasses = 7/);
  await undo(page);
  await holds(page, "slides.passes", "20");
  await holds(page, "coastal.passes", "3");
});

test("a change of shape goes both ways, and is undone whole", async (t) => {
  const shape = async (page, value) => {
    const choice = await field(page, "grid.shape");
    await answered(page, "change", () => choice.selectOption(value));
    return (await state(page)).pipeline.steps[0].ground.globe;
  };
  const planet = await open(t, {
    ...SMALL_PLANET,
    edit: (text) => SMALL_PLANET.edit(text).replace("6371", "5000"),
  });
  assert.equal(await shape(planet.page, "flat"), false);
  await undo(planet.page);
  await holds(planet.page, "grid.radius", "5000 km");
  const { page } = await open(t, ISLAND);
  assert.equal(await shape(page, "globe"), true);
  await settled(page);
});

test("Save takes a value from its field, and refuses a pipeline that fails", async (t) => {
  const { page, file } = await open(t, SMALL_PLANET);
  await (await field(page, "thermal.passes")).fill("7");
  await save(page);
  const saved = readFileSync(file, "utf8");
  assert.match(saved, /passes = 7/);

  await type(page, "plates.overrides", "[{ plate = 99 }]");
  await save(page);
  const refusal = page.locator("#problem").getByText("not saved, since it does not run");
  await refusal.waitFor();
  await page.locator("#map").hover();
  await page.locator("#inspector").waitFor();
  await button(page, "Hexes").click();
  assert.ok(await refusal.isVisible());
  assert.equal(readFileSync(file, "utf8"), saved);
});

test("a clash between two fields is shown at the field", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  await type(page, "plates.continents", "9");
  await type(page, "grid.radius", "30 km");
  const control = page.locator(".control", { has: await field(page, "grid.radius") });
  await control.getByRole("alert").getByText("This clashes with grid.spacing").waitFor();
  assert.ok(await page.locator("#problem").isHidden());
});

test("a field keeps its percent, and Escape and Ctrl+Z restore it", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  const first = await pixels(page);
  const lakes = await field(page, "drainage.lakes");
  await lakes.fill("9");
  await lakes.press("Escape");
  await holds(page, "drainage.lakes", "2%");
  await type(page, "drainage.lakes", "0.5");
  await holds(page, "drainage.lakes", "0.5%");
  await settled(page);
  assert.notEqual(await pixels(page), first);
  await lakes.press("Control+z");
  await holds(page, "drainage.lakes", "2%");
  await showsPixels(page, first);
});
