// Loaded into a service, this makes its disk look small, since mounting a small one takes root. The file `free` in the
// folder DISK_GAUGE holds the free bytes. While the file `limit` is there, a log that has reached it has filled the disk.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { join } = require("node:path");

const read = (name) => Number(fs.readFileSync(join(process.env.DISK_GAUGE, name), "utf8"));

function hasReachedLimit(dataDir) {
  const logs = join(dataDir, "neo4j/data/transactions/neo4j");
  if (!fs.existsSync(logs) || !fs.existsSync(join(process.env.DISK_GAUGE, "limit"))) return false;
  const sizeOf = (file) => fs.statSync(join(logs, file), { throwIfNoEntry: false })?.size;
  return fs.readdirSync(logs).some((file) => sizeOf(file) >= read("limit"));
}

fs.promises.statfs = async (dataDir) => ({
  bsize: 1,
  blocks: 2 ** 40,
  bavail: hasReachedLimit(dataDir) ? 0 : read("free"),
});
syncBuiltinESMExports();
