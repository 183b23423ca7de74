import { expect, type Locator, type Page } from "@playwright/test";

export const canvas = (page: Page) => page.getByRole("application", { name: "Diagram" });
export const box = (page: Page, name: string) => {
  const named = { name: new RegExp(`^${name},`) };
  return canvas(page).getByRole("button", named).or(canvas(page).getByRole("group", named));
};

export async function drag(page: Page, from: Locator, to: Locator) {
  await from.hover();
  const { x, y, width, height } = (await to.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 20 });
  await page.mouse.up();
}

export async function nameAndAdd(page: Page, name: string) {
  await page.getByRole("dialog").getByLabel("Name", { exact: true }).fill(name);
  await page.getByRole("dialog").getByRole("button", { name: "Add", exact: true }).click();
  await expect(box(page, name)).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("button", { name: "Close", exact: true }).click();
  await page.getByRole("button", { name: "Show all of it" }).click();
}
