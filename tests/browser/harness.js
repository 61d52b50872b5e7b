// Starts `hexterra serve` in an empty folder, and opens its page in headless Chromium.
// HEXTERRA names the binary, and CHROMIUM the browser; otherwise both are found on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

const HEXTERRA = process.env.HEXTERRA ?? "hexterra";

export function launch() {
  const places = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? places.find(existsSync),
    args: ["--enable-unsafe-swiftshader"],
  });
}

/** Serves a copy of `builtin`, changed by `edit`. Any error in the console fails the test. */
export async function open(
  test,
  browser,
  { builtin, edit = (text) => text, viewport = { width: 1366, height: 768 } },
) {
  const folder = mkdtempSync(join(tmpdir(), "hexterra-"));
  const [file, env] = [
    join(folder, "world.toml"),
    { ...process.env, HEXTERRA_CACHE: join(folder, "cache") },
  ];
  const hexterra = (...args) =>
    execFileSync(HEXTERRA, args, { cwd: folder, env, encoding: "utf8" });
  hexterra("init", "--from", builtin);
  writeFileSync(file, edit(readFileSync(file, "utf8")));
  const server = spawn(HEXTERRA, ["serve", "world.toml", "--port", "0", "-q"], {
    cwd: folder,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const page = await browser.newPage({ viewport });
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  test.after(async () => {
    await page.close();
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
    assert.deepEqual(errors, []);
  });
  await page.goto(String((await once(server.stdout, "data"))[0]).trim());
  await settled(page);
  return { page, file, folder, hexterra, server };
}

/** Waits until the full world of the last change is on the canvas. */
export async function settled(page, layer = "elevation") {
  const { revision } = await page.evaluate(async () => (await fetch("api/v1/state")).json());
  await page.locator(`canvas[data-showing="${revision} ${layer}"]:visible`).waitFor();
}

/** Types a value into a control, and waits for the server's answer. */
export async function type(page, key, value) {
  const control = page.locator(`[id="control-${key}"]`);
  if (!(await control.isVisible()))
    await page.locator("details", { has: control }).locator("summary").click();
  await control.fill(value);
  await Promise.all([page.waitForResponse("**/change"), control.press("Enter")]);
}

export const pixels = (page) => page.locator("#map").evaluate((canvas) => canvas.toDataURL());
