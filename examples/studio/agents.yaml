# yaml-language-server: $schema=../../packages/workflow/agents.schema.json
runtime:
  name: newsletter
  llm_provider: scripted
  model: scripted

inputs:
  products:
    type: array
    items: { type: string }
    default: [Ridge tent, Trail backpack, Camp stove]
    description: The products to feature

task:
  input: Write this month's newsletter for the shop.

agents:
  - id: researcher # a map: it runs once for each product
    role: researcher
    for_each: inputs.products
    goal: Describe the product ${{ item }} in one line.

  - id: writer
    role: writer
    goal: Write the newsletter.
    depends: [researcher]

  - id: critic # a loop: it sends the writer back with its comment
    role: critic
    goal: Review the newsletter.
    depends: [writer]
    output_schema:
      type: object
      properties: { approved: { type: boolean }, comment: { type: string } }
      required: [approved, comment]
    repeat: { from: writer, until: outputs.critic.approved, max_iterations: 3 }

steps:
  - id: review # a gate: it waits in the inbox
    depends: [critic]
    approval:
      message: "Send this newsletter?\n\n${{ outputs.writer }}"

output: writer
