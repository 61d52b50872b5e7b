// What the views show: legends, charts, cards and the globe.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  SMALL_PLANET,
  answered,
  button,
  open,
  pixels,
  settled,
  shoot,
  showLayer,
  type,
} from "./harness.js";

/** For each pixel, the sum of its channels. */
const lights = (page, picture) =>
  page
    .evaluate(
      async (bytes) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        const { data } = context.getImageData(0, 0, image.width, image.height);
        return Array.from(
          { length: data.length / 4 },
          (_, at) => data[4 * at] + data[4 * at + 1] + data[4 * at + 2],
        ).join();
      },
      [...picture],
    )
    .then((text) => text.split(",").map(Number));

/** The share of pixels that are darker, by some share, than those two to the left and right. */
async function lineShare(page, picture, darkness) {
  const all = await lights(page, picture);
  return (
    all.filter((light, at) => light < (1 - darkness) * Math.min(all[at - 2], all[at + 2])).length /
    all.length
  );
}

const middle = (page) => page.screenshot({ clip: { x: 350, y: 300, width: 300, height: 250 } });

/** A screenshot may lag behind what WebGL has drawn. */
async function comesToShow(page, isRight) {
  for (let tries = 0; !(await isRight(await middle(page))); tries++) {
    assert.ok(tries < 60, String(isRight));
    await page.waitForTimeout(500);
  }
}

test("legends have their words, climate has coasts, and a chart is no map", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  await showLayer(page, "biomes", "natural_colour");
  await page.locator("#legend").getByText("hot desert").waitFor();
  await showLayer(page, "biomes", "koppen");
  await page.locator("#legend").getByText("Af tropical, rain forest").waitFor();
  await shoot(page, "koppen");
  await showLayer(page, "climate", "temperature");
  await shoot(page, "temperature");
  assert.ok((await lineShare(page, await middle(page), 0.3)) > 0.003);

  await showLayer(page, "hypsometry", "target");
  const chart = await pixels(page);
  await page.locator("#map").press("ArrowLeft");
  await page.locator("#map").press("+");
  await page.locator("#map").hover();
  await page.waitForTimeout(300);
  assert.equal(await pixels(page), chart);
  assert.ok(await page.locator("#inspector").isHidden());
  assert.ok(await button(page, "range").isDisabled());
});

test("a time-lapse shows its progress", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  // Progress is told only now and then, and a film of the usual few steps may be over before that.
  await type(page, "stream-power.steps", "2000");
  await settled(page);
  await page.locator("#filmed").evaluate((bar) => {
    window.shares = [];
    new MutationObserver(() => bar.hidden || window.shares.push(bar.value)).observe(bar, {
      attributes: true,
    });
  });
  await page.locator("#step-stream-power").getByText("time-lapse").click();
  await page.locator("#frame").waitFor();
  const shares = await page.evaluate(() => window.shares);
  t.diagnostic(`${new Set(shares).size} shares were shown`);
  assert.ok(shares.some((share) => share > 0));
});

test("the globe outlines its hexes, and outlives a lost context", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  await showLayer(page, "plates", "crust");
  await button(page, "Globe").click();
  await settled(page, "plates.crust");
  assert.ok((await lineShare(page, await middle(page), 0.03)) < 0.01);
  await page.locator("#solid").evaluate((canvas) => {
    delete canvas.dataset.showing;
    canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
  });
  await settled(page, "plates.crust");
  await comesToShow(page, async (picture) =>
    (await lights(page, picture)).some((light) => light > 300),
  );

  for (let step = 0; step < 4; step++) await page.locator("#solid").press("+");
  await page.locator("#solid[data-sharp]").waitFor();
  await shoot(page, "outlined-globe");
  await comesToShow(page, async (picture) => (await lineShare(page, picture, 0.03)) > 0.02);
});

test("on a phone the card leaves its hex in sight, and has every value", async (t) => {
  const { page } = await open(t, { ...SMALL_PLANET, viewport: PHONE });
  await page.locator("#map").click();
  await page.locator("#inspector").waitFor();
  await shoot(page, "card");
  const [map, card] = await Promise.all(
    ["#map", "#inspector"].map((id) => page.locator(id).boundingBox()),
  );
  assert.ok(card.y >= map.y + map.height - 1);
  const values = await page.locator("#inspector dd").all();
  assert.ok(values.length > 14);
  const last = await values.at(-1).boundingBox();
  assert.ok(last.y + last.height <= Math.min(card.y + card.height, PHONE.height));
});

test("on a laptop the card of a hex on land has every row, and leaves the scale in sight", async (t) => {
  const { page } = await open(t, {
    builtin: "atlas",
    edit: (text) => `${text}\n[set]\ngrid.spacing = "200 km"\n`,
  });
  for (const height of [768, 620]) {
    await page.setViewportSize({ width: 1366, height });
    await page.getByLabel("Find a name").hover();
    await page.locator("#inspector").waitFor({ state: "hidden" });
    const map = await page.locator("#map").boundingBox();
    const koppen = page.locator("#inspector dt", { hasText: "koppen" });
    for (let x = 40; !(await koppen.isVisible()); x += 40) {
      assert.ok(x < map.width);
      await answered(page, "hex?*", () => page.mouse.move(map.x + x, map.y + 0.6 * map.height));
    }
    await shoot(page, `card-${height}`);
    const { rows, last, card, scale } = await page.evaluate(() => {
      const values = document.querySelectorAll("#inspector dd");
      const box = (element) => element.getBoundingClientRect();
      return {
        rows: values.length,
        last: box(values[values.length - 1]).bottom,
        card: box(document.getElementById("inspector")).bottom,
        scale: box(document.getElementById("scale")).top,
      };
    });
    assert.ok(rows > 30 && last <= card && card <= scale, `${rows} ${last} ${card} ${scale}`);
  }
});

test("in a small window the card lies over the legend", async (t) => {
  const { page } = await open(t, { ...SMALL_PLANET, viewport: { width: 900, height: 400 } });
  await page.locator("#map").hover({ position: { x: 150, y: 130 } });
  await page.locator("#inspector dl").waitFor();
  await shoot(page, "small-window");
  const stack = await page.locator("#legend").evaluate((legend) => {
    // Neither takes the pointer, and so neither would be found.
    for (const card of document.querySelectorAll(".card")) card.style.pointerEvents = "auto";
    const { right, top } = legend.getBoundingClientRect();
    return document
      .elementsFromPoint(right - 12, top + 12)
      .filter((it) => it.matches(".card"))
      .map((it) => it.id);
  });
  assert.deepEqual(stack, ["inspector", "legend"]);
});

test("a slider shows each month, and a hex has a chart of its year", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  await showLayer(page, "climate", "precipitation");
  await page.getByLabel("Month", { exact: true }).fill("7");
  await page.locator("#legend").getByText("July: precipitation").waitFor();
  await page.locator("#map").hover();
  const chart = page.getByRole("img", { name: /^January -?\d+ °C, \d+ mm; February/ });
  await chart.waitFor();
  const [above, below] = [
    await chart.boundingBox(),
    await page.locator("#inspector dl").boundingBox(),
  ];
  assert.ok(above.y + above.height <= below.y && above.height < above.width);
  await shoot(page, "months");
  await page.locator("#showing").click();
  assert.ok(await page.locator("#months").isHidden());
});

test("while the map rests, the tiles of the next move are fetched", async (t) => {
  const { page } = await open(t, SMALL_PLANET);
  const map = page.locator("#map");
  const isTile = (url) => String(url).includes("detail=true");
  const underWay = new Set();
  let asked = 0;
  page.on("request", (request) => isTile(request.url()) && (underWay.add(request), asked++));
  for (const end of ["requestfinished", "requestfailed"])
    page.on(end, (request) => underWay.delete(request));
  const press = async (key, times) => {
    for (let time = 0; time < times; time++) await map.press(key);
  };
  await press("+", 8);
  await page.locator("#map[data-sharp]").waitFor();
  for (let before = -1; asked > before || underWay.size > 0; await page.waitForTimeout(2000))
    before = asked;

  // From here on, no tile arrives.
  await page.route(isTile, () => {});
  for (const [key, times] of [
    ["ArrowRight", 3],
    ["ArrowLeft", 6],
    ["ArrowRight", 3],
    ["+", 3],
  ]) {
    await press(key, times);
    assert.equal(await map.getAttribute("data-sharp"), "", key);
  }
});
