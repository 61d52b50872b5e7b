// The viewer, as a user meets it.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  ISLAND,
  PHONE,
  PLANET,
  SMALL_PLANET,
  button,
  open,
  pixels,
  save,
  settled,
  shoot,
  showsPixels,
  state,
  type,
} from "./harness.js";

const states = (page) =>
  page
    .locator("details[data-state]")
    .evaluateAll((all) => all.map((step) => `${step.id.slice(5)} ${step.dataset.state}`));

test("a change reruns what follows it, and Save keeps the comments", async (t) => {
  const { page, file } = await open(t, PLANET);
  const [original, before] = [readFileSync(file, "utf8"), await pixels(page)];
  await page.locator("#map").evaluate((map) => {
    window.shown = [];
    new MutationObserver(() => window.shown.push(map.dataset.showing)).observe(map, {
      attributeFilter: ["data-showing"],
    });
  });

  await type(page, "thermal.repose", "3");
  await settled(page);
  const steps = await states(page);
  const thermal = steps.indexOf("thermal ran");
  assert.equal(thermal, 11);
  assert.ok(
    steps.slice(0, thermal).every((step) => step.endsWith("cached")),
    String(steps),
  );
  assert.deepEqual(await page.evaluate(() => window.shown), ["2 draft elevation", "2 elevation"]);
  const changed = await pixels(page);
  assert.notEqual(changed, before);

  await button(page, "Undo").click();
  await page.locator('canvas[data-showing="3 elevation"]').waitFor();
  assert.equal(await pixels(page), before);
  assert.ok(await button(page, "Save").isDisabled());
  await button(page, "Redo").click();
  await page.locator('canvas[data-showing="4 elevation"]').waitFor();
  assert.equal(await pixels(page), changed);

  await button(page, "Compare").click();
  await page.locator("#divide").fill("1");
  await showsPixels(page, before);
  await page.locator("#divide").fill("0.5");
  await page.locator("#map").hover({ position: { x: 200, y: 400 } });
  await shoot(page, "laptop");

  await save(page);
  assert.equal(readFileSync(file, "utf8"), original.replace('"27 deg"', '"3 deg"'));
});

test("the hex under the pointer has the values of the hex table", async (t) => {
  const { page, folder, hexterra } = await open(t, SMALL_PLANET);
  hexterra("export", "world.toml", "hexes.csv", "-q");
  const [heading, ...rows] = readFileSync(join(folder, "hexes.csv"), "utf8")
    .trim()
    .split("\n")
    .map((row) => row.split(","));
  const inspected = async () => {
    await page.locator("#inspector").waitFor();
    const id = Number((await page.locator("#inspector h2").innerText()).match(/hex (\d+)/)[1]);
    const metres = parseFloat(
      (await page.locator("#inspector dd.shown").innerText()).replace(",", ""),
    );
    const [lon, lat, height] = ["lon", "lat", "elevation_m"].map((name) =>
      Number(rows[id][heading.indexOf(name)]),
    );
    assert.ok(Math.abs(metres - height) <= 0.001 * Math.abs(height) + 0.01, `${metres} ${height}`);
    return [lon, lat];
  };
  const { x, y, width, height } = await page.locator("#map").boundingBox();
  await page.mouse.move(x + width / 4, y + height / 2 - width / 12);
  const [lon, lat] = await inspected();
  assert.ok(Math.hypot(lon + 90, lat - 30) < 2, `${lon} ${lat}`);

  // Zooming keeps the same hex under the pointer.
  await button(page, "Hexes").evaluate((toggle) => toggle.click());
  await page.mouse.move(x + width / 4, y + height / 2 - width / 12);
  await Promise.all([page.waitForResponse("**/picture?*"), page.mouse.wheel(0, -1300)]);
  await page.locator("#scale").getByText("200 km", { exact: true }).waitFor();
  await Promise.all([
    page.waitForResponse("**/hex?*"),
    page.mouse.move(x + width / 4 + 1, y + height / 2 - width / 12),
  ]);
  assert.deepEqual(await inspected(), [lon, lat]);
  await shoot(page, "hexes");

  await button(page, "Globe").click();
  await settled(page);
  await page.mouse.move(x + width / 2, y + height / 2);
  const [east, north] = await inspected();
  assert.ok(Math.hypot(east, north - 17) < 2, `${east} ${north}`);
  await shoot(page, "globe");
});

test("the map and the globe zoom at the pointer down to a valley", async (t) => {
  const { page, folder, hexterra } = await open(t, {
    ...PLANET,
    viewport: { width: 900, height: 500 },
  });
  hexterra("export", "world.toml", "hexes.csv", "-q");
  const [heading, ...rows] = readFileSync(join(folder, "hexes.csv"), "utf8")
    .trim()
    .split("\n")
    .map((row) => row.split(","));
  const [lon, lat, height] = ["lon", "lat", "elevation_m"].map((name) => heading.indexOf(name));
  const facing = rows.filter((row) => Math.hypot(row[lon], row[lat] - 17) < 50);
  const peak = facing.reduce((a, b) => (Number(b[height]) > Number(a[height]) ? b : a));
  const box = await page.locator("#map").boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const hexAt = async (x, y) => {
    await page.mouse.move(0, 0);
    await page.locator("#inspector").waitFor({ state: "hidden" });
    await page.mouse.move(x, y);
    await page.locator("#inspector").waitFor();
    const row = rows[(await page.locator("#inspector h2").innerText()).match(/hex (\d+)/)[1]];
    return [row[lon], row[lat]];
  };
  const dive = async (canvas, ...place) => {
    const [x, y] = place.map(Math.round);
    const hex = await hexAt(x, y);
    await page.mouse.wheel(0, -3200);
    await page
      .locator("#scale")
      .getByText(/^\d0? km$/)
      .waitFor();
    await page.locator(`${canvas}[data-sharp]`).waitFor();
    // Seen at a slant, the finer ground may put the pointer just over the hex's side.
    const now = await hexAt(x, y);
    assert.ok(Math.hypot(now[0] - hex[0], now[1] - hex[1]) < 1, `${hex} and ${now}`);
  };

  await page.locator("#map").evaluate((map) => {
    performance.clearResourceTimings();
    const isTile = ({ name }) => name.includes("detail=true");
    const count = () =>
      (map.waitedFor = performance.getEntriesByType("resource").filter(isTile).length);
    new MutationObserver(count).observe(map, { attributeFilter: ["data-sharp"] });
  });
  await dive("#map", x + (peak[lon] * box.width) / 360, y - (peak[lat] * box.width) / 360);
  await shoot(page, "valley");
  // Of the ten levels on the way, few tiles are waited for.
  const waitedFor = await page.locator("#map").evaluate((map) => map.waitedFor);
  assert.ok(waitedFor > 4 && waitedFor < 40, String(waitedFor));

  await button(page, "Download").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "view.png" }).click(),
  ]);
  assert.equal(readFileSync(await download.path()).readUInt32BE(16), box.width);

  await button(page, "Globe").click();
  await settled(page);
  await dive("#solid", x + 40, y - 30);
  await shoot(page, "valley-in-3d");
});

test("every layer of every step is shown with its legend", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  for (const step of await page.locator("details[data-state]").all()) {
    await step.locator("summary").click();
    for (const layer of await step.locator(".layers button[title]").all()) {
      const name = await layer.innerText();
      await layer.click();
      await page
        .locator(`#map[data-showing="1 ${(await step.getAttribute("id")).slice(5)}.${name}"]`)
        .waitFor();
      assert.equal(await page.locator("#legend").isVisible(), name !== "target", name);
    }
  }
  assert.equal(await page.locator("#legend h2").innerText(), "natural colour");
});

test("fifty rapid changes end on the last, and memory does not grow", async (t) => {
  const { page, server } = await open(t, PLANET);
  await page.locator("#step-thermal summary").click();
  const status = `/proc/${server.pid}/status`;
  const megabytes = () =>
    existsSync(status) ? readFileSync(status, "utf8").match(/VmRSS:\s*(\d+)/)[1] / 1000 : 0;
  const used = [];
  for (let round = 0; round < 10; round++) {
    await page
      .getByRole("slider", { name: "repose" })
      .last()
      .evaluate(async (slider, round) => {
        for (let step = 50; step > 0; step--) {
          slider.value = String(1 + round + step);
          slider.dispatchEvent(new Event("input"));
          await new Promise((done) => setTimeout(done, 40));
        }
        slider.dispatchEvent(new Event("change"));
      }, round);
    const isLast = ({ key, value }) => key === "thermal.repose" && value === `${2 + round} deg`;
    while (!(await state(page)).pipeline.steps.some(({ controls }) => controls.some(isLast)))
      await page.waitForTimeout(50);
    await settled(page);
    used.push(megabytes());
  }
  t.diagnostic(`the server held ${used.map(Math.round).join(", ")} MB after each fifty`);
  // Single readings swing by a third as the allocator hands pages back, so four are taken together.
  const [early, late] = [used.slice(0, 4), used.slice(-4)].map((four) =>
    four.reduce((sum, one) => sum + one),
  );
  assert.ok(late <= 1.25 * early, String(used));

  const direct = await open(t, {
    ...PLANET,
    edit: (text) => PLANET.edit(text).replace('"27 deg"', '"11 deg"'),
  });
  assert.equal(await pixels(page), await pixels(direct.page));
});

test("a bad value is refused at its control, as text", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  const refusal = page
    .locator(".control", { has: page.locator('[id="control-thermal.passes"]') })
    .getByRole("alert");
  await type(page, "thermal.passes", "<img src=x>");
  await refusal
    .getByText("<img src=x> is not a whole number; passes accepts 0 to 100000")
    .waitFor();
  assert.equal(await page.locator("aside img").count(), 0);
  assert.ok(await button(page, "Save").isDisabled());
  await page.setViewportSize(PHONE);
  await refusal.scrollIntoViewIfNeeded();
  await page.waitForTimeout(400);
  await shoot(page, "phone");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  await type(page, "thermal.passes", "4");
  await refusal.waitFor({ state: "hidden" });

  // Each of these two is wrong without the other.
  await type(page, "thermal.mask", "crust");
  await page.getByText("it would not be used").waitFor();
  await page.locator('[id="control-thermal.fixed"]').selectOption("mask");
  await page.getByText("it would not be used").waitFor({ state: "hidden" });

  await type(page, "plates.overrides", "[{ plate = 99 }]");
  await page.locator("#problem").getByText("there is no plate 99").waitFor();
  assert.ok((await states(page)).includes("plates failed"));
});

test("Save keeps what an editor did meanwhile", async (t) => {
  const { page, file, rewrite } = await open(t, SMALL_PLANET);
  const edited = readFileSync(file, "utf8").replace("seed = 1", "seed = 5 # mine");
  await type(page, "thermal.passes", "7");

  rewrite(() => `${edited}[[oops`);
  await save(page);
  await page.locator("#problem").getByText("not valid TOML").waitFor();
  assert.equal(readFileSync(file, "utf8"), `${edited}[[oops`);

  rewrite(() => edited);
  await save(page);
  assert.equal(readFileSync(file, "utf8"), edited.replace("passes = 20", "passes = 7"));
  assert.equal(await page.locator("#control-seed").inputValue(), "5");
  await page.locator("#problem").waitFor({ state: "hidden" });
});

test("a flat map has terrain in 3D, a time-lapse and downloads", async (t) => {
  const { page, folder, hexterra } = await open(t, ISLAND);
  await button(page, "Terrain").click();
  await settled(page);
  await page.locator("#solid").hover();
  await page.locator("#inspector").waitFor();
  await shoot(page, "terrain");

  await page.locator("#step-thermal summary").click();
  await page.locator("#step-thermal").getByText("time-lapse").click();
  // Any frame but the first: a busy machine may pass one by before it is seen.
  await page.getByText(/thermal (?!1 )\d+ \/ /).waitFor();
  await page.locator("#frame").fill("0");
  const first = await pixels(page);
  await page.locator("#frame").press("End");
  assert.notEqual(await pixels(page), first);
  await shoot(page, "player");

  await button(page, "Download").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "elevation.tif" }).click(),
  ]);
  hexterra("export", "world.toml", "direct.tif", "-q", "--no-cache");
  assert.ok(readFileSync(await download.path()).equals(readFileSync(join(folder, "direct.tif"))));
});

test("a pipeline follows its base, and Save leaves the base alone", async (t) => {
  const onTop = { builtin: "draft", edit: () => 'extends = "draft"\n' };
  const { page, file, folder } = await open(t, onTop);
  const base = join(folder, "base.toml");
  const repose = page.locator('[id="control-thermal.repose"]');
  const baseWith = (angle) => `extends = "draft"\n\n[set]\nthermal.repose = "${angle} deg"\n`;
  const shows = (angle) =>
    page.waitForFunction(
      (angle) => document.getElementById("control-thermal.repose").value.startsWith(angle),
      angle,
    );
  writeFileSync(base, baseWith("11"));
  writeFileSync(file, 'extends = "base.toml"\n');
  await shows("11");
  writeFileSync(base, baseWith("12"));
  await shows("12");

  await type(page, "thermal.passes", "7");
  await save(page);
  assert.match(
    readFileSync(file, "utf8"),
    /^extends = "base.toml"\n\s*\[set\]\nthermal.passes = 7\n$/,
  );
  assert.equal(readFileSync(base, "utf8"), baseWith("12"));
  assert.match(await repose.inputValue(), /^12/);
});
