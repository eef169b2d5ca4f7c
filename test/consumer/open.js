// Builds the page in the folder that is given, and waits in Chromium for it to say that it works.

import { launch, serve } from "../support/chromium.js";

const [site, browser] = [await serve(process.argv[2], { configFile: false }), await launch(false)];
try {
  const page = await browser.newPage();
  page.on("pageerror", (error) => console.error(error));
  await Promise.all([
    page.waitForEvent("console", (message) => message.text() === "alphafield works"),
    page.goto(site.url),
  ]);
} finally {
  await browser.close();
  await site.close();
}
