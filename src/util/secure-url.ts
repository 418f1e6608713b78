import { z } from "zod";

export const SECURE_URL = z
  .url()
  .regex(
    /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/,
    "must be https, unless it is loopback",
  );
