import { nativesOf } from "../../../native-method.js";

export const previewFeaturesNatives = nativesOf("jdk/internal/misc/PreviewFeatures", {
  "static isPreviewEnabled()Z": ({ area }) => area.services.previewEnabled,
});
