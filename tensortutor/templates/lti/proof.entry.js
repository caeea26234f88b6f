import { askPlatform } from "./storage.js";

const [form] = document.forms;
const { storage, lms, key } = form.dataset;

const kept = await askPlatform(storage, lms, { subject: "lti.get_data", key });
form.elements.proof.value = kept?.value ?? "";
form.submit();
