# An agent of the ai-agents framework. Only `name` and `states:` are read.
name: Helpdesk
system_prompt: You answer questions about orders.

states:
  initial: triage
  fallback: human
  max_no_transition: 3
  global_transitions:
    - { to: human, intent: ask_for_person, priority: 100 }
  states:
    triage:
      handoff: { initial_agent: receptionist, available_agents: [billing, shipping] }
      on_enter:
        - tool: look_up_customer
      transitions:
        - to: solving
          guard: { context: { order.id: { exists: true } } }

    solving:
      initial: research
      states:
        research:
          concurrent:
            agents: [order_history, { id: policy_search, weight: 2 }]
            aggregation: { strategy: llm_synthesis }
          transitions:
            - { to: draft, when: enough is known }
        draft:
          pipeline: { stages: [writer, proofreader] }
          max_turns: 4
          timeout_to: ^human
          transitions:
            - { to: review, when: a reply is ready }
        review:
          group_chat:
            participants: [{ id: support_lead }, { id: legal }]
            max_rounds: 2
          transitions:
            - { to: draft, guard: '{{ context.approved == "no" }}', priority: 10 }
            - { to: ^answered, guard: '{{ context.approved == "yes" }}', priority: 5 }

    answered:
      on_enter:
        - skill: send_reply

    human:
      delegate: duty_officer
