// The package js-md5, by way of Node's own MD5.
const { createHash } = require("crypto");
const md5 = (message) => createHash("md5").update(message).digest("hex");
module.exports = Object.assign(md5, { md5, hex: md5 });
