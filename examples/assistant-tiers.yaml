# Three tiers of machines as parts, each of which sends an item to the next. Shows nested states, regions and actions.
format: behavior-bundle/1
types:
  Assistant:
    edges:
      - { source: { path: [settings, mode_out] }, target: { path: [turn, mode_in] } }
      - { source: { path: [turn, turn_out] }, target: { path: [mid_turn, turn_in] } }

  Settings:
    label: Settings tier
    states:
      - { name: conversational, initial: true }
      - sql_mode
      - code_mode
      - tool_mode
      - { name: hybrid_mode, is_parallel: true }
      - { name: data, parent_state: hybrid_mode }
      - { name: off, parent_state: data, initial: true }
      - { name: on, parent_state: data }
      - { name: code, parent_state: hybrid_mode }
      - { name: off, parent_state: code, initial: true }
      - { name: on, parent_state: code }
    transitions:
      - { from: conversational, to: sql_mode, event: configure, guard: sql only, effect: publish_mode }
      - { from: conversational, to: code_mode, event: configure, guard: python only, effect: publish_mode }
      - { from: conversational, to: tool_mode, event: configure, guard: tools only, effect: publish_mode }
      - { from: conversational, to: hybrid_mode, event: configure, guard: several, effect: publish_mode }
      - { from: sql_mode, to: conversational, event: clear }
      - { from: code_mode, to: conversational, event: clear }
      - { from: tool_mode, to: conversational, event: clear }
      - { from: hybrid_mode, to: conversational, event: clear }
      - { from: [hybrid_mode, data, off], to: [hybrid_mode, data, on], event: connect_database }
      - { from: [hybrid_mode, code, off], to: [hybrid_mode, code, on], event: start_sandbox }
    actions:
      - { name: publish_mode, emits: operational_mode }

  Turn:
    label: Turn tier
    states:
      - { name: waiting, initial: true }
      - { name: answering, entry_action: start_timer, do_action: stream_reply, exit_action: stop_timer }
    transitions:
      - { from: waiting, to: waiting, event: operational_mode, effect: adopt_mode }
      - { from: waiting, to: answering, event: prompt, effect: prepare_turn }
      - { from: answering, to: waiting, event: reply_sent }
    actions:
      - adopt_mode
      - { name: prepare_turn, input_params: [prompt], output_params: [turn_state] }
      - { name: find_context, parent_action: prepare_turn, then: open_turn }
      - { name: open_turn, parent_action: prepare_turn, emits: turn_state }

  MidTurn:
    label: Mid-turn tier
    states:
      - { name: awaiting_model_response, initial: true }
      - processing_tool_call
      - sql_results_returned
      - python_handoff
      - tools_discovered
      - complete
    transitions:
      - { from: awaiting_model_response, to: processing_tool_call, event: tool_call }
      - { from: awaiting_model_response, to: complete, event: answer }
      - { from: processing_tool_call, to: sql_results_returned, event: rows }
      - { from: processing_tool_call, to: python_handoff, event: stderr }
      - { from: processing_tool_call, to: tools_discovered, event: tools }
      - { from: sql_results_returned, to: awaiting_model_response, event: continue }
      - { from: python_handoff, to: awaiting_model_response, event: continue }
      - { from: tools_discovered, to: awaiting_model_response, event: continue }
      - { from: complete, to: awaiting_model_response, event: turn_state, effect: begin_loop }
    actions: [begin_loop]

root:
  name: Assistant
  type: Assistant
  parts:
    - { name: settings, type: Settings }
    - { name: turn, type: Turn }
    - { name: mid_turn, type: MidTurn }
