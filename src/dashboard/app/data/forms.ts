import type { TargetedSubmitEvent } from "preact";

export type FormValues = Partial<Record<string, string>>;

/** Without stray spaces. */
export const valuesOf = (form: HTMLFormElement): FormValues =>
  Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));

/** A submit handler that stays on the page, and gets the form's fields. */
export const onSubmit =
  (handle: (values: FormValues, form: HTMLFormElement) => void) =>
  (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    handle(valuesOf(event.currentTarget), event.currentTarget);
  };
