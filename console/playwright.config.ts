import { defineConfig } from "@playwright/test";
import { findProgram } from "./tests/browser/programs";

const chromium = process.env.SLUICE_TEST_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

if (!chromium) throw new Error("Install Chromium, or name a browser in SLUICE_TEST_CHROMIUM");

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/browser-tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 800 },
    locale: "en-GB",
    timezoneId: "UTC",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
});
