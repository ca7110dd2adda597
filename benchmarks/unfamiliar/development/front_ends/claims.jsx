// Expense claims and meeting rooms in Ant Design's stock components.
import { MoreOutlined, PlusOutlined } from "@ant-design/icons";
import * as ant from "antd";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const data = await (await fetch("/data")).json();
const options = (...names) => names.map((name) => ({ value: name, label: name }));

function useStored(resource) {
  const [records, setRecords] = useState(data[resource]);
  const { message } = ant.App.useApp();
  async function store(changed, notice) {
    await fetch(`/${resource}`, { method: "PUT", body: JSON.stringify(changed) });
    setRecords((data[resource] = changed));
    message.success(notice);
  }
  const change = (id, fields, notice) => store(records.map((r) => (r.id === id ? { ...r, ...fields } : r)), notice);
  return { records, store, change };
}

function Claims() {
  const { records, store, change } = useStored("claims");
  const [adding, setAdding] = useState(false);
  const [form] = ant.Form.useForm();
  async function add(claim) {
    const id = Math.max(...records.map((r) => r.id)) + 1;
    await store([...records, { ...claim, id, date: claim.date.format("YYYY-MM-DD"), status: "Open" }], "Claim added");
    setAdding(false);
    form.resetFields();
  }
  const commands = (claim) => [
    { key: 1, label: "Approve", onClick: () => change(claim.id, { status: "Approved" }, "Claim approved") },
    {
      key: 2,
      label: "Reject",
      onClick: () => confirm(`Reject ${claim.name}?`) && change(claim.id, { status: "Rejected" }, "Claim rejected"),
    },
  ];
  const columns = [
    { title: "Purpose", dataIndex: "name" },
    { title: "Date", dataIndex: "date" },
    { title: "Category", dataIndex: "category" },
    { title: "Amount", dataIndex: "amount" },
    { title: "Status", dataIndex: "status", render: (status) => <ant.Tag>{status}</ant.Tag> },
    {
      title: "Actions",
      render: (claim) => (
        <ant.Dropdown menu={{ items: commands(claim) }} trigger={["click"]}>
          <ant.Button type="text" icon={<MoreOutlined />} />
        </ant.Dropdown>
      ),
    },
  ];
  return (
    <>
      <ant.Flex justify="space-between" align="center">
        <ant.Typography.Title level={3}>Expense claims</ant.Typography.Title>
        <ant.Button type="primary" icon={<PlusOutlined />} onClick={() => setAdding(true)}>
          New claim
        </ant.Button>
      </ant.Flex>
      <ant.Table rowKey="id" columns={columns} dataSource={records} />
      <ant.Modal title="New claim" open={adding} onOk={form.submit} onCancel={() => setAdding(false)}>
        <ant.Form form={form} layout="vertical" autoComplete="off" onFinish={add}>
          <ant.Form.Item label="Purpose" name="name" rules={[{ required: true }]}>
            <ant.Input />
          </ant.Form.Item>
          <ant.Form.Item label="Date" name="date" rules={[{ required: true }]}>
            <ant.DatePicker />
          </ant.Form.Item>
          <ant.Form.Item label="Category" name="category">
            <ant.Select options={options("Travel", "Meals", "Training")} />
          </ant.Form.Item>
          <ant.Form.Item label="Amount" name="amount">
            <ant.InputNumber />
          </ant.Form.Item>
          <ant.Form.Item label="Receipt kept" name="receipt">
            <ant.Switch />
          </ant.Form.Item>
        </ant.Form>
      </ant.Modal>
    </>
  );
}

function Rooms() {
  const { records, change } = useStored("rooms");
  const [room, setRoom] = useState(null);
  async function save(fields) {
    await change(room.id, fields, "Room saved");
    setRoom(null);
  }
  return (
    <>
      <ant.Typography.Title level={3}>Meeting rooms</ant.Typography.Title>
      <ant.Flex gap="middle" wrap>
        {records.map((r) => (
          <ant.Card key={r.id} hoverable style={{ width: 220 }} onClick={() => setRoom(r)}>
            <ant.Card.Meta title={r.name} description={`${r.seats} seats, ${r.layout}`} />
          </ant.Card>
        ))}
      </ant.Flex>
      <ant.Drawer title="Edit room" open={!!room} onClose={() => setRoom(null)}>
        <ant.Form key={room?.id} layout="vertical" autoComplete="off" initialValues={room} onFinish={save}>
          <ant.Form.Item label="Seats" name="seats">
            <ant.InputNumber />
          </ant.Form.Item>
          <ant.Form.Item label="Layout" name="layout">
            <ant.Radio.Group options={options("Boardroom", "Classroom", "Theatre")} />
          </ant.Form.Item>
          <ant.Button type="primary" htmlType="submit">
            Save
          </ant.Button>
        </ant.Form>
      </ant.Drawer>
    </>
  );
}

function Office() {
  const [page, setPage] = useState("Claims");
  const items = ["Claims", "Rooms"].map((name) => ({ key: name, label: name }));
  return (
    <ant.Layout style={{ minHeight: "100vh" }}>
      <ant.Layout.Sider>
        <ant.Menu theme="dark" items={items} selectedKeys={[page]} onClick={({ key }) => setPage(key)} />
      </ant.Layout.Sider>
      <ant.Layout.Content style={{ padding: 24 }}>{page === "Claims" ? <Claims /> : <Rooms />}</ant.Layout.Content>
    </ant.Layout>
  );
}

createRoot(document.getElementById("root")).render(
  <ant.App>
    <Office />
  </ant.App>,
);
