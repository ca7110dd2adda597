// Shipments in Vue, with Element Plus's stock components.
import ElementPlus, { ElMessage, ElMessageBox } from "element-plus";
import style from "element-plus/dist/index.css";
import { createApp } from "vue/dist/vue.esm-bundler.js";

document.head.appendChild(document.createElement("style")).textContent = `${style} body { font-family: sans-serif }`;
const { shipments } = await (await fetch("/data")).json();
const carriers = ["Baltic Line", "Bay Couriers", "Delta Haulage", "Drayton Post"];

const template = `
<el-main>
  <el-breadcrumb><el-breadcrumb-item>Logistics</el-breadcrumb-item><el-breadcrumb-item>Shipments</el-breadcrumb-item></el-breadcrumb>
  <p><el-button type="primary" @click="form = { name: '', carrier: '', fragile: false }">Add shipment</el-button></p>
  <el-table :data="shipments" border>
    <el-table-column prop="name" label="Waybill" />
    <el-table-column prop="carrier" label="Carrier" />
    <el-table-column prop="service" label="Service" />
    <el-table-column label="Operations">
      <template #default="{ row }">
        <el-button size="small" @click="form = { ...row }">Edit</el-button>
        <el-button size="small" type="danger" @click="remove(row)">Delete</el-button>
      </template>
    </el-table-column>
  </el-table>
  <el-dialog v-if="form" model-value :title="form.id ? 'Edit shipment' : 'Add shipment'" width="480" @close="form = null">
    <el-form :model="form" label-width="90">
      <el-form-item label="Waybill" required><el-input v-model="form.name" /></el-form-item>
      <el-form-item label="Carrier"><el-autocomplete v-model="form.carrier" :fetch-suggestions="suggest" :trigger-on-focus="false" /></el-form-item>
      <el-form-item label="Service">
        <el-select v-model="form.service"><el-option v-for="name in ['Economy', 'Next day', 'Same day']" :value="name" /></el-select>
      </el-form-item>
      <el-form-item><el-checkbox v-model="form.fragile">Fragile</el-checkbox></el-form-item>
    </el-form>
    <template #footer>
      <el-button @click="form = null">Cancel</el-button><el-button type="primary" @click="save">Confirm</el-button>
    </template>
  </el-dialog>
</el-main>`;

const methods = {
  suggest: (letters, show) => show(carriers.filter((name) => name.startsWith(letters)).map((value) => ({ value }))),
  async store(changed, notice) {
    await fetch("/shipments", { method: "PUT", body: JSON.stringify(changed) });
    this.shipments = changed;
    this.form = null;
    ElMessage.success(notice);
  },
  save() {
    const saved = { id: Math.max(...this.shipments.map((row) => row.id)) + 1, ...this.form };
    const others = this.shipments.filter((row) => row.id !== saved.id);
    this.store([...others, saved].sort((a, b) => a.id - b.id), "Shipment saved");
  },
  async remove(shipment) {
    await ElMessageBox.confirm(`This will delete ${shipment.name}. Continue?`, "Warning", { type: "warning" });
    this.store(this.shipments.filter((row) => row.id !== shipment.id), "Shipment deleted");
  },
};

createApp({ template, methods, data: () => ({ shipments, form: null }) }).use(ElementPlus).mount("#root");
