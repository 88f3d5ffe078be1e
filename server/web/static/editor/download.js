// Saves a document in its own format.

import { csrfHeader, toast } from "../api.js";

export async function download({ id, reading, counts }, unsaved, notes = true) {
  if (unsaved) return toast("Some of your changes are not saved, and the file would lack them.", "bad");
  if (reading || counts.empty)
    toast("The segments that are still waiting stay untranslated in this file.", "warn");
  const response = await fetch(`/api/v1/documents/${id}/download?notes=${notes}`, {
    method: "POST",
    headers: csrfHeader(),
  }).catch(() => null);
  if (!response?.ok) {
    const answer = await response?.json().catch(() => null);
    return toast(answer?.message ?? "The server cannot be reached.", "bad");
  }
  const named = response.headers.get("Content-Disposition");
  const encoded = named.match(/filename\*=UTF-8''(.+)/);
  const link = document.createElement("a");
  link.download = encoded ? decodeURIComponent(encoded[1]) : named.match(/filename="?(.+?)"?$/)[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
