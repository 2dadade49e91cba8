// Usage: node validate.js VALIDATOR FILE...
// Prints each error that Khronos' validator finds, and then how many files it has read.
const fs = require("fs");
const [folder, ...files] = process.argv.slice(2);
const validator = require(folder);

(async () => {
  for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
    for (const issue of report.issues.messages.filter((message) => message.severity === 0).slice(0, 5)) {
      console.log(`${file}: ${issue.pointer}: ${issue.code}: ${issue.message}`);
    }
  }
  console.log(`read ${files.length}`);
})();
