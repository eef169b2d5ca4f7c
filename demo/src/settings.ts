// The forms hold the settings, and the address's fragment mirrors them. A fragment is never sent to a server.

type Control = HTMLInputElement | HTMLSelectElement;

const controlsOf = (form: HTMLFormElement) => [
  ...form.querySelectorAll<Control>("input[name], select[name]"),
];

const isBox = (control: Control): control is HTMLInputElement => control.type === "checkbox";

/** Boxes that share a name give a list. */
export function valuesOf(form: HTMLFormElement): Record<string, string> {
  const values: Record<string, string> = {};
  for (const control of controlsOf(form)) {
    const earlier = values[control.name] ?? "";
    values[control.name] = isBox(control)
      ? [earlier, control.checked && control.value].filter(Boolean).join()
      : control.value;
  }
  return values;
}

/** A value that its control cannot take is passed over. */
export function setValues(form: HTMLFormElement, values: Record<string, string | number | undefined>): void {
  for (const control of controlsOf(form)) {
    const [value, before] = [values[control.name]?.toString(), control.value];
    if (value === undefined) continue;
    if (isBox(control)) control.checked = value.split(",").includes(control.value);
    else control.value = value;
    if (!isBox(control) && (control.value !== value || !control.validity.valid)) control.value = before;
  }
}

export const fromAddress = (): Record<string, string> =>
  Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Browsers limit how often the address may change. */
const QUIET_MS = 200;
let pending: ReturnType<typeof setTimeout> | undefined;

export function toAddress(values: Record<string, string>): void {
  clearTimeout(pending);
  const from = location.hash;
  const fragment = String(new URLSearchParams(values)).replaceAll("%2C", ",");
  pending = setTimeout(
    () => from === location.hash && history.replaceState(null, "", `#${fragment}`),
    QUIET_MS,
  );
}
