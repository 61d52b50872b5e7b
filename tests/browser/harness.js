// Starts `hexterra serve` in an empty folder, and opens its page in headless Chromium, or with
// HEXTERRA_BROWSER=firefox in that. Firefox needs a display for WebGL, such as xvfb-run gives.
// With SCREENSHOTS set to a folder, the tests leave pictures there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";

import { chromium, firefox } from "playwright-core";

const isFirefox = process.env.HEXTERRA_BROWSER === "firefox";
const installed = (...names) =>
  process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

// Playwright is held at 1.64, since later ones send a command that Firefox's ESR lacks.
const browser = await (isFirefox
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: installed("firefox-esr", "firefox"),
      // Its guard against fingerprinting would make equal pictures differ.
      firefoxUserPrefs: {
        "webgl.force-enabled": true,
        "privacy.baselineFingerprintingProtection": false,
      },
    })
  : chromium.launch({
      executablePath: installed("chromium", "chromium-browser", "google-chrome"),
      args: ["--enable-unsafe-swiftshader"],
    }));
after(() => browser.close());

export const PHONE = { width: 390, height: 844 };
const planet = (spacing) => ({
  builtin: "earthlike",
  edit: (text) => text.replace('20 mi"', `${spacing}"`),
});
/** Just large enough to get a draft first. */
export const PLANET = planet("85 km");
export const SMALL_PLANET = planet("200 km");
export const ISLAND = {
  builtin: "island",
  edit: (text) => text.replace(/(columns|rows) = \d+/g, "$1 = 160"),
};

/** Serves a copy of `builtin`, changed by `edit`. Any error in the console fails the test. */
export async function open(
  test,
  { builtin, edit = (text) => text, viewport = { width: 1366, height: 768 } },
) {
  const folder = mkdtempSync(join(tmpdir(), "hexterra-"));
  const [file, env] = [
    join(folder, "world.toml"),
    { ...process.env, HEXTERRA_CACHE: join(folder, "cache") },
  ];
  const hexterra = (...args) =>
    execFileSync("hexterra", args, { cwd: folder, env, encoding: "utf8" });
  hexterra("init", "--from", builtin);
  writeFileSync(file, edit(readFileSync(file, "utf8")));
  const server = spawn("hexterra", ["serve", "world.toml", "--port", "0", "-q"], {
    cwd: folder,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const page = await browser.newPage({ viewport });
  // A busy machine is slow, and no test is of speed.
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  test.after(async () => {
    await page.close();
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
    // In Firefox, Playwright takes a screenshot with a style that the page's policy refuses.
    assert.deepEqual(
      errors.filter((error) => !(isFirefox && error.includes("style-src-elem"))),
      [],
    );
  });
  await page.goto(String((await once(server.stdout, "data"))[0]).trim());
  await settled(page);
  /** As an editor saves. */
  const rewrite = (change) => {
    writeFileSync(`${file}~`, change(readFileSync(file, "utf8")));
    renameSync(`${file}~`, file);
  };
  return { page, file, folder, hexterra, server, rewrite };
}

export const state = (page) => page.evaluate(async () => (await fetch("api/v1/state")).json());

/** Waits until the full world of the last change is on the canvas. */
export async function settled(page, layer = "elevation") {
  const { revision } = await state(page);
  await page.locator(`canvas[data-showing="${revision} ${layer}"]:visible`).waitFor();
}

/** Does `action`, and waits for the server's answer on `route`. */
export const answered = (page, route, action) =>
  Promise.all([page.waitForResponse(`**/${route}`), action()]);

/** The field of a control, with its step opened. */
export async function field(page, key) {
  const control = page.locator(`[id="control-${key}"]`);
  if (!(await control.isVisible()))
    await page.locator("details", { has: control }).locator("summary").click();
  return control;
}

export async function type(page, key, value) {
  const control = await field(page, key);
  await control.fill(value);
  await answered(page, "change", () => control.press("Enter"));
}

/** Waits until a control has a value. */
export const holds = (page, key, value) =>
  page.waitForFunction(
    ([key, value]) => document.getElementById(`control-${key}`)?.value === value,
    [key, value],
  );

export async function showLayer(page, step, layer) {
  const choice = page.locator(`#step-${step} .layers`).getByText(layer, { exact: true });
  if (!(await choice.isVisible())) await page.locator(`#step-${step} summary`).click();
  await choice.click();
  await settled(page, `${step}.${layer}`);
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const save = (page) => answered(page, "save", () => button(page, "Save").click());
export const pixels = (page) => page.locator("#map").evaluate((canvas) => canvas.toDataURL());
export const showsPixels = (page, wanted) =>
  page.waitForFunction((wanted) => document.getElementById("map").toDataURL() === wanted, wanted, {
    polling: 100,
  });
export const shoot = (page, name) =>
  process.env.SCREENSHOTS &&
  page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
