// Labels, the search, and renaming.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { SMALL_PLANET, answered, button, open, save, settled, shoot } from "./harness.js";

const ODD = '</text>&"=1+1 <b>Москва</b>';

const labels = (page, kind) => page.locator(`#labels span[data-kind="${kind}"]`);
const boxes = (page) =>
  page.$$eval("#labels span", (all) => all.map((one) => one.getBoundingClientRect().toJSON()));

async function rename(page, label, name) {
  await page.locator("#labels:not([aria-busy])").waitFor();
  const { x, y, width, height } = await label.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await page.locator("#new-name").fill(name);
  await answered(page, "change", () => page.keyboard.press("Enter"));
  await page.locator("#labels span", { hasText: name }).waitFor();
}

test("a world is named, searched and renamed, and has more names close up", async (context) => {
  const { page, file } = await open(context, SMALL_PLANET);
  await answered(page, "change", () => button(page, "Names").click());
  await settled(page);
  await labels(page, "continent").first().waitFor();
  await shoot(page, "names");
  assert.equal(await labels(page, "village").count(), 0);
  const all = await boxes(page);
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  assert.ok(all.length > 15 && all.every((a) => all.every((b) => a === b || !overlap(a, b))));

  const { names } = await page.evaluate(async () => (await fetch("api/v1/names")).json());
  const town = names.find(({ kind }) => kind === "town").name;
  await page.locator("#search").fill(town.toUpperCase());
  await page.keyboard.press("Enter");
  const found = page.locator("#labels .found");
  assert.ok((await found.textContent()).endsWith(town));
  await page.locator("#labels span[data-kind=village]").nth(10).waitFor();
  await page.locator("#map[data-sharp]").waitFor();
  await shoot(page, "countryside");

  await rename(page, found, "Kingsport");
  await rename(page, page.locator("#labels span", { hasText: "Kingsport" }), ODD);
  assert.equal(await page.locator("#labels b").count(), 0);
  await labels(page, "village").nth(10).waitFor();
  await rename(page, labels(page, "village").nth(10), "Little Snoring");
  await save(page);
  const text = readFileSync(file, "utf8");
  assert.ok(text.includes(town) && text.includes("Little Snoring") && !text.includes("Kingsport"));
  assert.equal(await page.locator("#notes li").count(), 0);

  await button(page, "Names").click();
  await page.locator("#labels").waitFor({ state: "hidden" });
});
