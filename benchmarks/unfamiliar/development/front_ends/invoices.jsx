// Invoices and clients in react-admin's stock components.
import fakeRest from "ra-data-fakerest";
import * as ra from "react-admin";
import { createRoot } from "react-dom/client";

const data = await (await fetch("/data")).json();
const provider = fakeRest(data);
const everything = { pagination: { page: 1, perPage: 1000 }, sort: { field: "id", order: "ASC" }, filter: {} };
for (const write of ["create", "update", "updateMany", "delete", "deleteMany"]) {
  const inMemory = provider[write];
  provider[write] = async (resource, request) => {
    const answer = await inMemory(resource, request);
    const all = await provider.getList(resource, everything);
    await fetch(`/${resource}`, { method: "PUT", body: JSON.stringify(all.data) });
    return answer;
  };
}
const choices = (...names) => names.map((name) => ({ id: name, name }));

const Invoices = () => (
  <ra.List filters={[<ra.SearchInput source="q" alwaysOn />]}>
    <ra.Datagrid rowClick="edit" bulkActionButtons={<ra.BulkDeleteButton mutationMode="pessimistic" />}>
      <ra.TextField source="number" />
      <ra.ReferenceField source="client_id" reference="clients" link={false} />
      <ra.NumberField source="total" />
      <ra.TextField source="terms" />
      <ra.BooleanField source="paid" />
    </ra.Datagrid>
  </ra.List>
);

const invoiceForm = (
  <ra.SimpleForm>
    <ra.TextInput source="number" validate={ra.required()} />
    <ra.ReferenceInput source="client_id" reference="clients">
      <ra.AutocompleteInput validate={ra.required()} />
    </ra.ReferenceInput>
    <ra.NumberInput source="total" />
    <ra.SelectInput source="terms" choices={choices("On receipt", "Two weeks", "End of month")} />
    <ra.BooleanInput source="paid" />
  </ra.SimpleForm>
);

const Clients = () => (
  <ra.List>
    <ra.SimpleList primaryText="%{name}" secondaryText="%{city}" />
  </ra.List>
);

const ClientEdit = () => (
  <ra.Edit mutationMode="pessimistic">
    <ra.TabbedForm>
      <ra.TabbedForm.Tab label="Identity">
        <ra.TextInput source="name" />
        <ra.TextInput source="city" />
      </ra.TabbedForm.Tab>
      <ra.TabbedForm.Tab label="Billing">
        <ra.TextInput source="purchase_order" />
        <ra.RadioButtonGroupInput source="delivery" choices={choices("Post", "Portal", "Courier")} />
      </ra.TabbedForm.Tab>
    </ra.TabbedForm>
  </ra.Edit>
);

createRoot(document.getElementById("root")).render(
  <ra.Admin dataProvider={provider} disableTelemetry>
    <ra.Resource
      name="invoices"
      recordRepresentation="number"
      list={Invoices}
      create={<ra.Create redirect="list">{invoiceForm}</ra.Create>}
      edit={<ra.Edit mutationMode="pessimistic">{invoiceForm}</ra.Edit>}
    />
    <ra.Resource name="clients" list={Clients} edit={ClientEdit} />
  </ra.Admin>,
);
